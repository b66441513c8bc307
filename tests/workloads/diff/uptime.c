// Makes the coarse clock start at $UPTIME_MS. The runtime takes the guard of its stack frames from that clock.
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    static long long shift;
    int failed = (int)syscall(SYS_clock_gettime, clock_id, tp);
    const char *uptime = getenv("UPTIME_MS");
    if (clock_id != CLOCK_MONOTONIC_COARSE || uptime == NULL)
        return failed;
    long long now = tp->tv_sec * 1000 + tp->tv_nsec / 1000000;
    if (shift == 0)
        shift = strtoll(uptime, NULL, 0) - now;
    *tp = (struct timespec){(now + shift) / 1000, (now + shift) % 1000 * 1000000};
    return failed;
}
