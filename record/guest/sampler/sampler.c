#include "record/guest/sampler/sampler.h"

#include <pthread.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "record/guest/sampler/parts.h"
#include "record/guest/sampler/signal_stack.h"
#include "record/guest/shim/shim.h"
#include "record/guest/shim/status.h"

enum {
    // The watcher's pause grows with the threads that it must list, so that its share of one core stays small.
    PAUSE_MICROSECONDS = 10 * 1000,
    SETTLED_PAUSE_MICROSECONDS = 30 * 1000,
    PAUSE_MICROSECONDS_PER_THREAD = 200,
    // A frame takes 0.3 microseconds with cold caches, so walks stay within 0.4% of a thread's time.
    NANOSECONDS_TO_EARN_A_FRAME = 80 * 1000,
    MOST_FRAMES_SAVED_UP = 256,
};

static _Atomic pid_t sampled_process; // 0 before the start and after the end
static struct sampler_settings settings;
static struct side_file_header *header;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t switched_on = PTHREAD_COND_INITIALIZER;
static bool is_on;
static bool is_delayed; // it will switch itself on

static void add(uint64_t *count, uint64_t amount)
{
    atomic_fetch_add((_Atomic uint64_t *)count, amount);
}

__attribute__((noinline)) static void take_sample(const siginfo_t *signal, const void *context)
{
    static HANDLER_LOCAL struct sample_weight waiting;
    static HANDLER_LOCAL int64_t frames_earned;
    struct sample_weight weight = timers_weigh(signal);
    waiting = (struct sample_weight){waiting.samples + weight.samples, waiting.nanoseconds + weight.nanoseconds};
    frames_earned =
        MIN(frames_earned + (int64_t)(weight.nanoseconds / NANOSECONDS_TO_EARN_A_FRAME), MOST_FRAMES_SAVED_UP);
    if (weight.samples == 0 || frames_earned < 0)
        return;
    weight = waiting;
    waiting = (struct sample_weight){0};
    add(&header->totals.samples, weight.samples);
    add(&header->totals.cpu_nanoseconds, weight.nanoseconds);
    uintptr_t address = stack_top_address(context);
    const struct body *body = code_body_at(address);
    if (body != NULL) {
        side_file_count((struct side_file_place){body->compile_number, (uint32_t)(address - body->address),
                                                 .samples = weight.samples});
    } else {
        add(&header->totals.native, weight.samples); // until the watcher knows better
        code_defer(address, weight.samples);
    }
    frames_earned -= stack_count_calls(context, weight.samples);
}

// The kernel's frame, where `signal` lies, may have only just fitted. So this needs next to no stack.
static void on_timer(int number, siginfo_t *signal, void *context)
{
    (void)number;
    if (!stack_is_nearly_full(signal))
        take_sample(signal, context);
}

// A forked child has neither the timers nor the watcher, and may have the lock in any state.
static bool lock_if_sampled(void)
{
    if (sampled_process == 0 || sampled_process != getpid())
        return false;
    pthread_mutex_lock(&lock);
    if (sampled_process != 0)
        return true;
    pthread_mutex_unlock(&lock);
    return false;
}

static void classify_samples(void)
{
    uint64_t counts[CODE_KIND_COUNT] = {0};
    code_count_deferred(&settings, counts);
    add(&header->totals.native, -counts[CODE_PRECOMPILED]);
    add(&header->totals.precompiled, counts[CODE_PRECOMPILED]);
    side_file_count((struct side_file_place){.place = NATIVE_IN_JIT, .samples = counts[CODE_JIT]});
    side_file_count((struct side_file_place){.place = NATIVE_IN_RUNTIME, .samples = counts[CODE_RUNTIME]});
}

// The handler stays, for a signal that is already on its way.
static void switch_off(void)
{
    is_on = is_delayed = false;
    timers_delete();
    classify_samples();
}

static void give_up(const char *reason)
{
    switch_off();
    sampled_process = 0;
    status_warning(reason);
}

// Returns the number of threads.
static size_t keep_timers_running(void)
{
    struct sigaction action;
    if (sigaction(SIGPROF, NULL, &action) != 0 || action.sa_sigaction != on_timer)
        give_up("sampling has stopped: the program has taken SIGPROF");
    else if (!side_file_keep_room())
        give_up("sampling has stopped: its file of samples cannot grow");
    else
        return timers_update();
    return 0;
}

// The program may take the decision into its own hands before the time is up.
static void wait_out_delay(void)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    uint64_t nanoseconds = (uint64_t)end.tv_nsec + settings.delay_milliseconds % 1000 * 1000000;
    end.tv_sec += (time_t)(settings.delay_milliseconds / 1000 + nanoseconds / 1000000000);
    end.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_mutex_lock(&lock);
    while (is_delayed && pthread_cond_timedwait(&switched_on, &lock, &end) == 0) {
    }
    is_on |= is_delayed;
    pthread_mutex_unlock(&lock);
}

// Finds new threads, and does what the handler cannot. It does not wait on the CPU clock of the process, since the
// program would then read that clock only to the tick.
static void *watch(void *unused)
{
    wait_out_delay();
    for (;;) {
        pthread_mutex_lock(&lock);
        while (!is_on)
            pthread_cond_wait(&switched_on, &lock);
        size_t threads = keep_timers_running();
        size_t pause = timers_are_settled() ? SETTLED_PAUSE_MICROSECONDS : PAUSE_MICROSECONDS;
        classify_samples();
        pthread_mutex_unlock(&lock);
        usleep((useconds_t)(pause + threads * PAUSE_MICROSECONDS_PER_THREAD));
    }
    return unused;
}

// Both return 1 if this process is being recorded with the sampler, and 0 if they did nothing.
EXPORTED int jitrr_sample_start(void)
{
    if (!lock_if_sampled())
        return 0;
    is_on = true;
    is_delayed = false;
    code_ranges_read(&settings);
    bool started = keep_timers_running() > 0;
    pthread_cond_signal(&switched_on);
    pthread_mutex_unlock(&lock);
    return started;
}

EXPORTED int jitrr_sample_stop(void)
{
    if (!lock_if_sampled())
        return 0;
    switch_off();
    pthread_mutex_unlock(&lock);
    return 1;
}

static bool signal_is_free(struct error *error)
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

bool sampler_start(const struct sampler_settings *wanted, const char *path, uint64_t run_id, struct error *error)
{
    settings = *wanted;
    if (!signal_is_free(error) || (header = side_file_create(path, run_id, error)) == NULL)
        return false;
    timers_choose_interval();
    // Not SA_ONSTACK: the runtime leaves frames on the alternate stack while it handles a fault on the ordinary one.
    struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
    is_delayed = !settings.is_manual && settings.delay_milliseconds > 0;
    int failure = own_thread_start("jitrr sampler", watch);
    if (failure != 0) {
        signal(SIGPROF, SIG_DFL);
        return error_set(error, "cannot start a thread: %s", strerror(failure));
    }
    sampled_process = getpid();
    if (!settings.is_manual && settings.delay_milliseconds == 0 && !jitrr_sample_start()) {
        sampler_stop();
        return error_errno(error, "cannot give the threads CPU timers");
    }
    return true;
}

void sampler_add_body(const struct compile_facts *facts)
{
    if (!lock_if_sampled())
        return;
    if (!code_add_body(facts))
        give_up("sampling has stopped: out of memory");
    else if (facts->wanted && header->first_recorded == 0)
        header->first_recorded = facts->compile_number;
    pthread_mutex_unlock(&lock);
}

void sampler_stop(void)
{
    if (!lock_if_sampled())
        return;
    switch_off();
    sampled_process = 0;
    pthread_mutex_unlock(&lock);
}

// The last samples would otherwise all stay native.
__attribute__((destructor)) static void classify_at_exit(void)
{
    if (sampled_process == getpid() && pthread_mutex_trylock(&lock) == 0) {
        classify_samples();
        pthread_mutex_unlock(&lock);
    }
}
