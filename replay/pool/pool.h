// Runs a job on every selected context in worker processes, and hands back the results in order.
#pragma once

#include "replay/jit/find_jit.h"
#include "shared/collection/reader.h"

enum {
    WORKER_LIMIT = 1024,
    DEFAULT_TIMEOUT_SECONDS = 60,
};

struct pool_options {
    struct inputs inputs;
    struct selection selection;
    unsigned workers;       // 0 runs the job in this process, with no timeout
    double timeout_seconds; // for one context; 0 for none
};

// `argument` is a number of seconds.
bool pool_set_timeout(struct pool_options *options, const char *argument, struct error *error);

enum work_status {
    WORK_DONE,
    WORK_DIED, // the worker crashed, hung or was killed during this context
    WORK_DAMAGED,
};

#define GARBLED_CAUSE "the JIT overwrote the worker's memory"

// It lasts until the receiver returns.
struct work_result {
    enum work_status status;
    uint64_t number;
    uint64_t count;    // of damage: how many contexts it has cost
    const char *cause; // unless done: such as "crashed with SIGSEGV", or the reader's line about the damage
    // The rest is not set for a damaged context.
    const struct context *context;
    const char *name;
    enum tier tier; // as recorded; TIER_UNKNOWN without notes
    uint64_t samples;
    struct span bytes; // what the job appended, at any alignment; empty if it died
    unsigned stage;    // if it died, the last pool_mark_stage of this context, or 0
};

struct pool_job {
    const char *activity; // for the progress line, such as "Replaying"; NULL for none
    bool reads_results;   // the checksum of the compile results is checked too
    notify_function *notify;
    // One for each side. Each context gets the JIT that it needs: see chosen_jit_for.
    struct chosen_jit *jits;
    size_t jit_count;
    // Contexts of another version or target than a named JIT never reach the job. `notify` is told of them at the end,
    // and the run is refused if there were no others. Optional: they are counted here under a text such as ".NET 9" or
    // ".NET 10 for linux-arm64".
    struct string_table *left_out;
    void *state;
    // For a worker that is no copy of this process: how much of the state `run` reads, and optionally a function that
    // carries the pointers in that part which `run` follows.
    size_t state_size;
    void (*carry)(struct parcel *parcel, void *state);
    // Once, after the first JITs are loaded and before any worker is started. Only damage may be received before it.
    // May be NULL. If it is not, `notify` is told of each later JIT.
    void (*start)(void *state);
    // In a worker. It may run again for a context when a neighbour kills the worker.
    void (*run)(void *state, const struct context *context, struct buffer *result);
    // Optional: a first part of `run`, which a worker does for a few contexts in a row before it runs them in the same
    // order. Without workers it is not called.
    void (*run_ahead)(void *state, const struct context *context);
    // In this process, in the order of the selection. False ends the run early.
    bool (*receive)(void *state, const struct work_result *result);
};

// The values are exit statuses.
enum pool_ending {
    POOL_FINISHED = 0,
    POOL_JIT_REFUSED = 254, // a JIT was not found, would not load, or fits no context
    POOL_FAILED = 255,
};

enum pool_ending pool_run(const struct pool_options *options, const struct pool_job *job, struct error *error);
// For a job to say how far it has come, such as which of two JITs is running.
void pool_mark_stage(unsigned stage);
// One for each core that this process may use.
unsigned pool_default_workers(void);
