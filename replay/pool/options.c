#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "replay/pool/pool.h"

unsigned pool_default_workers(void)
{
    cpu_set_t cores;
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > WORKER_LIMIT ? WORKER_LIMIT : (unsigned)count;
}

bool pool_set_timeout(struct pool_options *options, const char *argument, struct error *error)
{
    char *end;
    double seconds = strtod(argument, &end);
    if (end == argument || *end != '\0' || !(seconds >= 0 && seconds < 1e9))
        return error_set(error, "a timeout is a number of seconds, not '%s'", argument);
    options->timeout_seconds = seconds;
    return true;
}
