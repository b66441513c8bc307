#include <errno.h>

#include "shared/base/task_stat.h"
#include "shared/base/windows/win32.h"

enum {
    STACK_SIZE = 256 << 10
};

void lock_take(struct lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

bool lock_try(struct lock *lock)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)lock) != 0;
}

void lock_release(struct lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void bell_init(struct bell *bell)
{
    bell->semaphore = CreateSemaphoreW(NULL, 0, LONG_MAX, NULL);
}

void bell_ring(struct bell *bell)
{
    ReleaseSemaphore(bell->semaphore, 1, NULL);
}

void bell_wait(struct bell *bell)
{
    WaitForSingleObject(bell->semaphore, INFINITE);
}

bool bell_wait_for(struct bell *bell, uint64_t milliseconds)
{
    return WaitForSingleObject(bell->semaphore, milliseconds < INFINITE ? (DWORD)milliseconds : INFINITE) ==
           WAIT_OBJECT_0;
}

static DWORD WINAPI run_thread(void *run)
{
    ((void *(*)(void *))run)(NULL);
    return 0;
}

// Names for threads came after the oldest Windows that .NET runs on.
int own_thread_start(const char *name, void *(*run)(void *))
{
    (void)name;
    HANDLE thread = CreateThread(NULL, STACK_SIZE, run_thread, (void *)run, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return win32_check(thread != NULL && CloseHandle(thread)) ? 0 : errno;
}

void thread_sleep(uint64_t microseconds)
{
    Sleep((DWORD)((microseconds + 999) / 1000));
}

int32_t thread_id(void)
{
    return (int32_t)GetCurrentThreadId();
}

void thread_find_stack(void **lowest, size_t *size)
{
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    *lowest = (void *)low; // NOLINT(performance-no-int-to-ptr)
    *size = high - low;
}

// Only a list of all the machine's threads tells one that sleeps from one that waits for a core. So the clock counts.
bool thread_stat_read(int32_t id, struct task_stat *stat)
{
    (void)id;
    *stat = (struct task_stat){.is_asleep = true};
    return true;
}
