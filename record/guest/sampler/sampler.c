#include "record/guest/sampler/sampler.h"

#include <pthread.h>
#include <stdatomic.h>
#include <ucontext.h>
#include <unistd.h>

#include "record/guest/sampler/parts.h"
#include "record/guest/shim/status.h"

#define EXPORTED __attribute__((visibility("default")))

enum {
    // The watcher's pause grows with the threads that it must list, so that its share of one core stays small.
    PAUSE_MICROSECONDS = 10 * 1000,
    SETTLED_PAUSE_MICROSECONDS = 30 * 1000,
    PAUSE_MICROSECONDS_PER_THREAD = 200,
};

static _Atomic pid_t sampled_process; // 0 before the start and after the end
static struct mapped_samples *samples;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t switched_on = PTHREAD_COND_INITIALIZER;
static bool is_on;

static void add(uint64_t *count, uint64_t amount)
{
    atomic_fetch_add((_Atomic uint64_t *)count, amount);
}

static uintptr_t program_counter(const ucontext_t *context)
{
#if defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#endif
}

static void take_sample(int number, siginfo_t *signal, void *context)
{
    (void)number;
    uint64_t nanoseconds = timers_nanoseconds(signal);
    if (nanoseconds == 0)
        return;
    add(&samples->header.totals.samples, 1);
    add(&samples->header.totals.cpu_nanoseconds, nanoseconds);
    uintptr_t address = program_counter(context);
    uint32_t compile_number = code_body_at(address);
    if (compile_number != 0) {
        add(&samples->counts[compile_number], 1);
    } else {
        add(&samples->header.totals.native, 1); // until the watcher knows better
        code_defer(address);
    }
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
    uint64_t precompiled = code_count_precompiled();
    add(&samples->header.totals.native, -precompiled);
    add(&samples->header.totals.precompiled, precompiled);
}

// The handler stays, for a signal that is already on its way.
static void switch_off(void)
{
    is_on = false;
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
    if (sigaction(SIGPROF, NULL, &action) == 0 && action.sa_sigaction == take_sample)
        return timers_update();
    give_up("sampling has stopped: the program has taken SIGPROF");
    return 0;
}

// Finds new threads, and does what the handler cannot. It does not wait on the CPU clock of the process, since the
// program would then read that clock only to the tick.
static void *watch(void *unused)
{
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

// It takes none of the program's signals, and no samples.
static bool start_watcher(struct error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t watcher;
    int failure = pthread_create(&watcher, NULL, watch, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure != 0)
        return error_set(error, "cannot start a thread: %s", strerror(failure));
    pthread_setname_np(watcher, "jitrr sampler");
    pthread_detach(watcher);
    return true;
}

// Both return 1 if this process is being recorded with the sampler, and 0 if they did nothing.
EXPORTED int jitrr_sample_start(void)
{
    if (!lock_if_sampled())
        return 0;
    is_on = true;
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

bool sampler_start(enum sampler_mode mode, const char *path, uint64_t run_id, struct error *error)
{
    if (mode == SAMPLER_OFF)
        return true;
    if (!signal_is_free(error) || (samples = samples_file_create(path, run_id, error)) == NULL || !start_watcher(error))
        return false;
    // Not SA_ONSTACK: the runtime leaves frames on the alternate stack while it handles a fault on the ordinary one.
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
    sampled_process = getpid();
    if (mode == SAMPLER_ON && !jitrr_sample_start()) {
        sampler_stop();
        return error_errno(error, "cannot give the threads CPU timers");
    }
    return true;
}

void sampler_add_body(uint32_t compile_number, uint64_t address, uint32_t size, bool recorded)
{
    if (!lock_if_sampled())
        return;
    if (!samples_file_reserve(compile_number))
        give_up("sampling has stopped: its file of samples cannot grow");
    else if (!code_add_body(compile_number, address, size))
        give_up("sampling has stopped: out of memory");
    else if (recorded && samples->header.first_recorded == 0)
        samples->header.first_recorded = compile_number;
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
