// A SIGPROF timer on the CPU clock of each thread.
//
// The kernel may hand the signal of a timer for the whole process to a sleeping thread, whose call then fails with
// EINTR; a thread's own timer fires only as it runs. Unlike setitimer's, these timers also end at fork and at exec.
#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>

#include "record/guest/sampler/linux/signal_stack.h"
#include "record/guest/sampler/parts.h"

#define THREADS_FOLDER "/proc/self/task"

enum {
    SHORTEST_INTERVAL_NANOSECONDS = 1000 * 1000,
    LISTINGS_SKIPPED_WHEN_SETTLED = 3,
};

struct thread_timer {
    struct thread_timer *next;
    pid_t thread;
    timer_t timer;
};

// In the order in which the kernel lists the threads, so each is found at the head of what is left.
static struct thread_timer *timers;
static size_t timer_count;
static bool is_settled;
static unsigned listings_to_skip;
static struct timespec interval;

__attribute__((noinline)) static void take_sample(const siginfo_t *signal, const void *context)
{
    static HANDLER_LOCAL struct sampled_thread thread;
    if (signal->si_code != SI_TIMER || signal->si_value.sival_ptr != &timers)
        return;
    // Several intervals pass in a long system call, and when a busy machine runs the thread between its ticks.
    uint64_t samples = (uint64_t)signal->si_overrun + 1;
    struct registers registers = signal_registers(context);
    sampler_take(&thread, (struct sample_weight){samples, samples * (uint64_t)interval.tv_nsec}, &registers);
}

// The kernel's frame, where `signal` lies, may have only just fitted. So this needs next to no stack.
static void on_timer(int number, siginfo_t *signal, void *context)
{
    (void)number;
    if (!stack_is_nearly_full(signal))
        take_sample(signal, context);
}

bool timers_are_available(struct error *error)
{
    struct sigaction action;
    sigset_t blocked;
    if (sigaction(SIGPROF, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return error_set(error, "SIGPROF is taken: it is already %s",
                         action.sa_handler == SIG_IGN ? "ignored" : "handled");
    if (pthread_sigmask(SIG_BLOCK, NULL, &blocked) != 0 || sigismember(&blocked, SIGPROF))
        return error_set(error, "SIGPROF is taken: it is blocked");
    return true;
}

// The kernel looks at CPU timers once a tick, which is also the step of its coarse clocks.
int timers_start(void)
{
    clock_getres(CLOCK_MONOTONIC_COARSE, &interval);
    interval.tv_nsec = MAX(interval.tv_nsec, SHORTEST_INTERVAL_NANOSECONDS);
    // Not SA_ONSTACK: the runtime leaves frames on the alternate stack while it handles a fault on the ordinary one.
    struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
    return 0;
}

// A library in Go moves every handler that it finds to the alternate stack.
const char *timers_problem(void)
{
    struct sigaction action;
    bool is_taken =
        sigaction(SIGPROF, NULL, &action) != 0 || action.sa_sigaction != on_timer || action.sa_flags & SA_ONSTACK;
    return is_taken ? "sampling has stopped: the program has taken SIGPROF" : NULL;
}

// What pthread_getcpuclockid gives, for a thread that is known only by its id.
static clockid_t cpu_clock_of(pid_t thread)
{
    enum {
        PER_THREAD_SCHEDULER_CLOCK = 6
    };
    return (clockid_t)(~(unsigned)thread << 3 | PER_THREAD_SCHEDULER_CLOCK);
}

static struct thread_timer *start_timer(pid_t thread)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, .sigev_value.sival_ptr = &timers};
    event.sigev_notify_thread_id = thread;
    struct thread_timer *entry = calloc(1, sizeof *entry);
    if (entry == NULL || timer_create(cpu_clock_of(thread), &event, &entry->timer) != 0) {
        free(entry);
        return NULL;
    }
    entry->thread = thread;
    // The first tick counts however soon it comes, or a short region would never be sampled.
    timer_settime(entry->timer, 0, &(struct itimerspec){.it_interval = interval, .it_value.tv_nsec = 1}, NULL);
    return entry;
}

static struct thread_timer *take_timer(pid_t thread)
{
    struct thread_timer **link = &timers;
    while (*link != NULL && (*link)->thread != thread)
        link = &(*link)->next;
    struct thread_timer *entry = *link;
    if (entry != NULL)
        *link = entry->next;
    return entry;
}

static void delete_all(void)
{
    while (timers != NULL) {
        struct thread_timer *entry = timers;
        timers = entry->next;
        timer_delete(entry->timer);
        free(entry);
    }
}

static void list_threads(void)
{
    DIR *threads = opendir(THREADS_FOLDER);
    if (threads == NULL)
        return;
    struct thread_timer *kept = NULL;
    struct thread_timer **end = &kept;
    size_t count = 0;
    for (struct dirent *file; (file = readdir(threads)) != NULL;) {
        pid_t thread = (pid_t)strtol(file->d_name, NULL, 10);
        if (thread > 0 && ((*end = take_timer(thread)) != NULL || (*end = start_timer(thread)) != NULL)) {
            end = &(*end)->next;
            count++;
        }
    }
    *end = NULL;
    closedir(threads);
    is_settled = timers == NULL && count == timer_count;
    delete_all();
    timers = kept;
    timer_count = count;
    listings_to_skip = is_settled ? LISTINGS_SKIPPED_WHEN_SETTLED : 0;
}

// Counting the threads costs far less than listing them, but misses one that took the place of another.
size_t timers_update(void)
{
    struct stat folder;
    if (listings_to_skip > 0 && stat(THREADS_FOLDER, &folder) == 0 && folder.st_nlink == timer_count + 2)
        listings_to_skip--;
    else
        list_threads();
    return timer_count;
}

bool timers_are_settled(void)
{
    return is_settled;
}

void timers_delete(void)
{
    timer_count = 0;
    listings_to_skip = 0;
    delete_all();
}
