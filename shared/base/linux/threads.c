#include <errno.h>
#include <signal.h>
#include <time.h>

#include "shared/base/system.h"

enum {
    // The usual megabytes would move the program's later mappings further.
    STACK_SIZE = 256 << 10
};

void lock_take(struct lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

bool lock_try(struct lock *lock)
{
    return pthread_mutex_trylock(&lock->mutex) == 0;
}

void lock_release(struct lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void bell_init(struct bell *bell)
{
    sem_init(&bell->rings, 0, 0);
}

void bell_ring(struct bell *bell)
{
    sem_post(&bell->rings);
}

void bell_wait(struct bell *bell)
{
    TEMP_FAILURE_RETRY(sem_wait(&bell->rings));
}

bool bell_wait_for(struct bell *bell, uint64_t milliseconds)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    uint64_t nanoseconds = (uint64_t)end.tv_nsec + milliseconds % 1000 * 1000000;
    end.tv_sec += (time_t)(milliseconds / 1000 + nanoseconds / 1000000000);
    end.tv_nsec = (long)(nanoseconds % 1000000000);
    return TEMP_FAILURE_RETRY(sem_timedwait(&bell->rings, &end)) == 0;
}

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

void thread_sleep(uint64_t microseconds)
{
    usleep((useconds_t)microseconds);
}

int32_t thread_id(void)
{
    return gettid();
}

void thread_find_stack(void **lowest, size_t *size)
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, lowest, size);
        pthread_attr_destroy(&attributes);
    }
}
