// A thread that looks at the others once a tick, and stops each whose CPU time has risen for as long as a sample takes.
#include <stdatomic.h>
#include <stdlib.h>

#include "record/guest/sampler/parts.h"
#include "shared/base/windows/win32.h"

#include <tlhelp32.h>

enum {
    NANOSECONDS_PER_UNIT = 100, // of Windows' times
    UNITS_PER_MILLISECOND = 10 * 1000,
};

enum mode {
    IN_PROGRAM,
    IN_KERNEL,
    MODE_COUNT
};

struct thread_timer {
    struct thread_timer *next;
    DWORD id;
    HANDLE thread;
    uint64_t counted[MODE_COUNT]; // of its CPU time
    uint64_t time_at_last_look;
    struct sampled_thread sampled;
};

static struct lock lock; // for the list
static struct thread_timer *timers;
static size_t timer_count;
static struct bell listed;
static atomic_bool threads_have_changed = true;
static bool is_settled;
static DWORD interval;
static atomic_ulong ticker;

// NOLINTNEXTLINE(readability-identifier-naming)
BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved)
{
    (void)library;
    (void)reserved;
    if (reason == DLL_THREAD_ATTACH || reason == DLL_THREAD_DETACH)
        threads_have_changed = true;
    return true;
}

static bool read_times(HANDLE thread, uint64_t times[MODE_COUNT])
{
    FILETIME created, ended, kernel, user;
    if (!GetThreadTimes(thread, &created, &ended, &kernel, &user))
        return false;
    times[IN_PROGRAM] = (uint64_t)user.dwHighDateTime << 32 | user.dwLowDateTime;
    times[IN_KERNEL] = (uint64_t)kernel.dwHighDateTime << 32 | kernel.dwLowDateTime;
    return true;
}

// A thread that has worked may be waiting by now. Its own time then counts where it is next found at work.
static void sample_stopped(struct thread_timer *timer, const uint64_t times[MODE_COUNT])
{
    // NOLINTNEXTLINE(misc-redundant-expression): each names the architecture.
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER | CONTEXT_EXCEPTION_REQUEST};
    MEMORY_BASIC_INFORMATION stack;
    if (!GetThreadContext(timer->thread, &context))
        return;
    enum mode mode = context.ContextFlags & CONTEXT_SERVICE_ACTIVE ? IN_KERNEL : IN_PROGRAM;
    uint64_t samples = (times[mode] - timer->counted[mode]) / interval;
    timer->counted[mode] += samples * interval;
    struct registers registers = {context.Rip, context.Rsp, context.Rbp, .stack_end = 0};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (VirtualQuery((void *)context.Rsp, &stack, sizeof stack) != 0 && stack.Protect == PAGE_READWRITE)
        registers.stack_end = (uintptr_t)stack.BaseAddress + stack.RegionSize;
    sampler_take(&timer->sampled, (struct sample_weight){samples, samples * interval * NANOSECONDS_PER_UNIT},
                 &registers);
}

static void look_at(struct thread_timer *timer)
{
    uint64_t times[MODE_COUNT];
    if (!read_times(timer->thread, times) || times[IN_PROGRAM] + times[IN_KERNEL] == timer->time_at_last_look)
        return;
    timer->time_at_last_look = times[IN_PROGRAM] + times[IN_KERNEL];
    // It may hold any lock, as if a signal had interrupted it.
    if (SuspendThread(timer->thread) != (DWORD)-1) {
        sample_stopped(timer, times);
        ResumeThread(timer->thread);
    }
}

static void *tick(void *unused)
{
    ticker = GetCurrentThreadId();
    for (;;) {
        Sleep(interval / UNITS_PER_MILLISECOND);
        lock_take(&lock);
        bool is_idle = timers == NULL;
        for (struct thread_timer *timer = timers; timer != NULL; timer = timer->next)
            if (timer->id != ticker)
                look_at(timer);
        lock_release(&lock);
        if (is_idle)
            bell_wait(&listed);
    }
    return unused;
}

// Windows adds to a thread's CPU time once a tick.
bool timers_are_available(struct error *error)
{
    DWORD adjustment;
    BOOL is_disabled;
    return win32_check(GetSystemTimeAdjustment(&adjustment, &interval, &is_disabled)) ||
           error_errno(error, "cannot read the length of a tick");
}

int timers_start(void)
{
    bell_init(&listed);
    return own_thread_start("jitrr timers", tick);
}

const char *timers_problem(void)
{
    return NULL;
}

static void add_timer(DWORD id)
{
    for (const struct thread_timer *timer = timers; timer != NULL; timer = timer->next)
        if (timer->id == id)
            return;
    HANDLE thread =
        OpenThread(THREAD_GET_CONTEXT | THREAD_SUSPEND_RESUME | THREAD_QUERY_INFORMATION | SYNCHRONIZE, false, id);
    if (thread == NULL)
        return;
    struct thread_timer *timer = calloc(1, sizeof *timer);
    if (timer == NULL || !read_times(thread, timer->counted)) {
        free(timer);
        CloseHandle(thread);
        return;
    }
    timer->id = id;
    timer->thread = thread;
    timer->next = timers;
    timers = timer;
    timer_count++;
}

static void drop_timers(bool drops_all)
{
    for (struct thread_timer **link = &timers, *timer; (timer = *link) != NULL;) {
        if (drops_all || WaitForSingleObject(timer->thread, 0) == WAIT_OBJECT_0) {
            *link = timer->next;
            CloseHandle(timer->thread);
            free(timer);
            timer_count--;
        } else {
            link = &timer->next;
        }
    }
}

// The list is of all the machine's threads, so it is asked for only when one of this process has come or gone.
size_t timers_update(void)
{
    is_settled = !atomic_exchange(&threads_have_changed, false);
    if (is_settled)
        return timer_count;
    HANDLE threads = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    lock_take(&lock);
    if (timers == NULL)
        bell_ring(&listed);
    drop_timers(false);
    for (bool more = Thread32First(threads, &entry); more; more = Thread32Next(threads, &entry))
        if (entry.th32OwnerProcessID == GetCurrentProcessId())
            add_timer(entry.th32ThreadID);
    lock_release(&lock);
    CloseHandle(threads);
    return timer_count;
}

bool timers_are_settled(void)
{
    return is_settled;
}

void timers_delete(void)
{
    lock_take(&lock);
    drop_timers(true);
    threads_have_changed = true;
    lock_release(&lock);
}
