// For ForkWhileNaming.cs.
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local int stops;
static atomic_int stopped;

void stop_next_reader(void)
{
    stops = 1;
}

FILE *fopen64(const char *filename, const char *modes)
{
    if (stops && strcmp(filename, "/proc/self/maps") == 0 && strcmp(modes, "re") == 0) {
        stops = 0;
        for (stopped = 1; stopped;)
            usleep(1000);
    }
    return ((FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, "fopen64"))(filename, modes);
}

int fork_once_stopped(void (*child)(void))
{
    while (!stopped)
        usleep(1000);
    int status = -1;
    if (fork() == 0) {
        alarm(20);
        child();
        _exit(0);
    }
    wait(&status);
    stopped = 0;
    return status;
}
