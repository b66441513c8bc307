#include "record/guest/sampler/sampler.h"

#include <errno.h>
#include <sys/param.h>

#include "record/guest/sampler/parts.h"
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

static _Atomic int32_t sampled_process; // 0 before the start and after the end
static struct sampler_settings settings;
static struct side_file_header *header;
static struct lock lock;
static struct bell switched_on;
static bool is_on;
static bool is_delayed; // it will switch itself on

static void add(uint64_t *count, uint64_t amount)
{
    atomic_fetch_add((_Atomic uint64_t *)count, amount);
}

void sampler_take(struct sampled_thread *thread, struct sample_weight weight, const struct registers *registers)
{
    thread->waiting.samples += weight.samples;
    thread->waiting.nanoseconds += weight.nanoseconds;
    thread->frames_earned += (int64_t)(weight.nanoseconds / NANOSECONDS_TO_EARN_A_FRAME);
    thread->frames_earned = MIN(thread->frames_earned, MOST_FRAMES_SAVED_UP);
    if (weight.samples == 0 || thread->frames_earned < 0)
        return;
    weight = thread->waiting;
    thread->waiting = (struct sample_weight){0};
    add(&header->totals.samples, weight.samples);
    add(&header->totals.cpu_nanoseconds, weight.nanoseconds);
    uintptr_t address = registers->address;
    const struct body *body = code_body_at(address);
    if (body != NULL) {
        side_file_count((struct side_file_place){body->compile_number, (uint32_t)(address - body->address),
                                                 .samples = weight.samples});
    } else {
        add(&header->totals.native, weight.samples); // until the watcher knows better
        code_defer(address, weight.samples);
    }
    thread->frames_earned -= stack_count_calls(registers, &thread->known_entry, weight.samples);
}

// A forked child has neither the timers nor the watcher, and may have the lock in any state.
static bool lock_if_sampled(void)
{
    if (sampled_process == 0 || sampled_process != process_id())
        return false;
    lock_take(&lock);
    if (sampled_process != 0)
        return true;
    lock_release(&lock);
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
    const char *problem = timers_problem();
    if (problem != NULL)
        give_up(problem);
    else if (!side_file_keep_room())
        give_up("sampling has stopped: its file of samples cannot grow");
    else
        return timers_update();
    return 0;
}

// The program may take the decision into its own hands before the time is up.
static void wait_out_delay(void)
{
    bell_wait_for(&switched_on, settings.delay_milliseconds);
    lock_take(&lock);
    is_on |= is_delayed;
    lock_release(&lock);
}

// Finds new threads, and does what the handler cannot. It does not wait on the CPU clock of the process, since the
// program would then read that clock only to the tick.
static void *watch(void *unused)
{
    wait_out_delay();
    for (;;) {
        lock_take(&lock);
        while (!is_on) {
            lock_release(&lock);
            bell_wait(&switched_on);
            lock_take(&lock);
        }
        size_t threads = keep_timers_running();
        size_t pause = timers_are_settled() ? SETTLED_PAUSE_MICROSECONDS : PAUSE_MICROSECONDS;
        classify_samples();
        lock_release(&lock);
        thread_sleep(pause + threads * PAUSE_MICROSECONDS_PER_THREAD);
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
    bell_ring(&switched_on);
    lock_release(&lock);
    return started;
}

EXPORTED int jitrr_sample_stop(void)
{
    if (!lock_if_sampled())
        return 0;
    switch_off();
    lock_release(&lock);
    return 1;
}

bool sampler_start(const struct sampler_settings *wanted, const char *path, uint64_t run_id, struct error *error)
{
    settings = *wanted;
    if (!timers_are_available(error) || (header = side_file_create(path, run_id, error)) == NULL)
        return false;
    bell_init(&switched_on);
    is_delayed = !settings.is_manual && settings.delay_milliseconds > 0;
    int failure = timers_start();
    if (failure == 0)
        failure = own_thread_start("jitrr sampler", watch);
    if (failure != 0)
        return error_set(error, "cannot start a thread: %s", strerror(failure));
    sampled_process = process_id();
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
    lock_release(&lock);
}

void sampler_stop(void)
{
    if (!lock_if_sampled())
        return;
    switch_off();
    sampled_process = 0;
    lock_release(&lock);
}

// The last samples would otherwise all stay native.
void sampler_finish(void)
{
    if (sampled_process == process_id() && lock_try(&lock)) {
        classify_samples();
        lock_release(&lock);
    }
}
