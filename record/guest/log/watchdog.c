#include "record/guest/log/capture.h"

enum {
    // Ordinary compiles take milliseconds and a few megabytes.
    OVERDUE_MILLISECONDS = 1000,
    OVERDUE_BYTES = 64 << 20,
    // A JIT fills some tens of megabytes in this time.
    TICK_MILLISECONDS = 20,
    // Each waking costs as much as a few small compiles. So ticks are longer until one has lasted, or is large.
    CALM_TICK_MILLISECONDS = 150,
    LARGE_BYTES = OVERDUE_BYTES / 4,
    IDLE_TICKS_BEFORE_SLEEP = 1,
};

// A compile is saved anew when it has grown by this factor, since the JIT may have asked more.
#define GROWTH_BETWEEN_SAVES 1.25

static struct capture *_Atomic captures;
static atomic_bool is_started;
static atomic_bool is_awake;
static struct bell wake_up;
static HANDLER_LOCAL int32_t own_thread_id;

// The runtime may run the program's code to answer the JIT, and a thread may wait long for a core. Neither counts.
static void measure(struct capture *capture, uint32_t compile)
{
    struct watched *watched = &capture->watched;
    struct task_stat now;
    if (!thread_stat_read(watched->thread, &now) || watched->compile != compile)
        return;
    if (watched->measured != compile) {
        watched->measured = compile;
        watched->spent = (struct effort){0};
        watched->saved_at = 0;
    } else if (!capture->in_runtime) {
        watched->spent.milliseconds += task_time_spent(&watched->of_thread, &now, TICK_MILLISECONDS);
        watched->spent.bytes += now.touched_bytes - watched->of_thread.touched_bytes;
    }
    watched->of_thread = now;
}

static void save_if_overdue(struct capture *capture, uint32_t compile)
{
    struct watched *watched = &capture->watched;
    struct effort spent = watched->spent;
    // Huge pages take few faults.
    if (spent.bytes < watched->arena_bytes)
        spent.bytes = watched->arena_bytes;
    double by_time = (double)spent.milliseconds / (double)OVERDUE_MILLISECONDS;
    double by_memory = (double)spent.bytes / (double)OVERDUE_BYTES;
    if (watched->measured != compile || (by_time < 1 && by_memory < 1) ||
        by_time + by_memory < watched->saved_at * GROWTH_BETWEEN_SAVES)
        return;
    // A compile that ends says so before it waits for its log.
    if (call_log_borrow(&capture->log) && watched->compile == compile) {
        watched->is_saved = true;
        watched->saved_at = by_time + by_memory;
        capture_save_overdue(capture, spent);
    }
    call_log_hand_back(&capture->log);
}

enum finding {
    FOUND_NOTHING,
    FOUND_ORDINARY,
    FOUND_SUSPECT,
};

static enum finding look_at_compiles(void)
{
    enum finding found = FOUND_NOTHING;
    for (struct capture *capture = captures; capture != NULL; capture = capture->watched.next) {
        uint32_t compile = capture->watched.compile;
        if (compile != 0) {
            bool is_suspect = capture->watched.measured == compile || capture->watched.arena_bytes >= LARGE_BYTES;
            found = is_suspect || found == FOUND_SUSPECT ? FOUND_SUSPECT : FOUND_ORDINARY;
            measure(capture, compile);
            save_if_overdue(capture, compile);
        }
    }
    return found;
}

static void *keep_watch(void *unused)
{
    enum finding found = FOUND_NOTHING;
    for (unsigned idle = 0;;) {
        bool was_rung = false;
        if (found == FOUND_SUSPECT)
            thread_sleep(TICK_MILLISECONDS * 1000);
        else
            was_rung = bell_wait_for(&wake_up, CALM_TICK_MILLISECONDS);
        found = look_at_compiles();
        idle = was_rung || found != FOUND_NOTHING ? 0 : idle + 1;
        // The last look is for a compile that began just then, and so did not wake it.
        if (idle == IDLE_TICKS_BEFORE_SLEEP) {
            is_awake = false;
        } else if (idle > IDLE_TICKS_BEFORE_SLEEP) {
            bell_wait(&wake_up);
            idle = 0;
        }
    }
    return unused;
}

void watchdog_enlist(struct capture *capture)
{
    while (!atomic_compare_exchange_weak(&captures, &capture->watched.next, capture)) {
    }
}

void watchdog_watch(struct capture *capture)
{
    if (own_thread_id == 0)
        own_thread_id = thread_id();
    capture->watched.thread = own_thread_id;
    atomic_store_explicit(&capture->watched.arena_bytes, 0, memory_order_relaxed);
    atomic_store_explicit(&capture->watched.compile, capture->facts.compile_number, memory_order_release);
    if (is_awake || atomic_exchange(&is_awake, true))
        return;
    if (atomic_exchange(&is_started, true)) {
        bell_ring(&wake_up);
    } else {
        bell_init(&wake_up);
        own_thread_start("jitrr watchdog", keep_watch);
    }
}

void watchdog_count_arena(struct capture *capture, size_t size)
{
    uint64_t before = atomic_fetch_add(&capture->watched.arena_bytes, size);
    if (before < LARGE_BYTES && before + size >= LARGE_BYTES && capture->watched.compile != 0)
        bell_ring(&wake_up);
}

void watchdog_restart(void)
{
    captures = NULL;
    is_started = is_awake = false;
    own_thread_id = 0;
}
