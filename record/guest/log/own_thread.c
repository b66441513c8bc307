#include "record/guest/log/own_thread.h"

#include <pthread.h>
#include <signal.h>

enum {
    // The usual megabytes would move the program's later mappings further.
    STACK_SIZE = 256 << 10
};

int own_thread_start(const char *name, void *(*run)(void *))
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int failure = pthread_create(&thread, &attributes, run, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (failure == 0) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return failure;
}
