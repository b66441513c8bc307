#include "shared/support/program.h"

#include <sched.h>
#include <signal.h>
#include <sys/sysinfo.h>
#include <time.h>

#include "shared/support/files.h"

void program_begin(int *argc, char ***argv)
{
    (void)argc, (void)argv;
}

const char *program_file(void)
{
    return "/proc/self/exe";
}

bool program_is_debugged(void)
{
    struct buffer status = {0};
    bool is_traced = file_read_whole("/proc/self/status", &status, SIZE_MAX) &&
                     strstr(buffer_text(&status), "\nTracerPid:\t") != NULL &&
                     strstr(buffer_text(&status), "\nTracerPid:\t0") == NULL;
    buffer_free(&status);
    return is_traced;
}

void program_break(void)
{
    raise(SIGTRAP);
}

const char *terminal_kind(int file)
{
    const char *kind = getenv("TERM");
    return !isatty(file) ? NULL : kind != NULL ? kind : "";
}

unsigned usable_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : (unsigned)get_nprocs();
}

bool helping_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    // This one ends a program whose reader has gone.
    sigdelset(&blocked, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

uint64_t cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
