// The pool's job of compiling each context with one JIT or two, and comparing what comes out.
#pragma once

#include <stdio.h>

#include "replay/pool/pool.h"
#include "replay/run/cache.h"
#include "replay/run/comparison.h"
#include "shared/support/program.h"

// What a replayer that measures adds to the JIT's own metrics.
#define METRIC_CPU_TIME "CpuMicroseconds"
#define METRIC_MEMORY "JitMemoryBytes"
// What tpdiff counted.
#define METRIC_INSTRUCTIONS "Instructions"

struct replayer {
    struct chosen_jit *jits;
    size_t jit_count; // 1 or SIDE_COUNT
    struct jit_settings settings[SIDE_COUNT];
    bool verifies;    // with one JIT: the stored results are the diff side
    unsigned repeats; // how many times more each context is compiled
    bool measures;
    // Optional, in place of compile_context. What else it finds out goes in the compilation's payload.
    void (*compile)(const struct chosen_jit *chosen, const struct jit_settings *settings, const struct context *context,
                    struct compilation *compilation);
    struct cache *cache; // optional, with two JITs: the base compiles only what it lacks, and what differs
    struct compilation compilations[SIDE_COUNT];
    const struct jit *warmed[SIDE_COUNT];
    LIST(struct base_result) ahead; // from replayer_run_ahead
    uint32_t ahead_taken;
};

// It points into the work result. A side that there is not has STATUS_UNKNOWN; one that is stored results has
// STATUS_FAILED when they are absent or unreadable.
struct replayed {
    struct comparison comparison;
    struct span printed[SIDE_COUNT];
    struct span payloads[SIDE_COUNT];
    bool asserted[SIDE_COUNT];
    uint32_t il_size;
};

// For pool_job.run. `state` points to a replayer, or to a struct that starts with one.
void replayer_run(void *state, const struct context *context, struct buffer *result);
void replayer_carry(struct parcel *parcel, void *state);
// For pool_job.run_ahead: the base's compile. Two JITs that take turns at every context evict each other's code from
// the processor's caches.
void replayer_run_ahead(void *state, const struct context *context);
// One side's compile, into its place in `compilations`. With a `meter`, which gives a running count, it returns what
// the compile alone took, in a process that has run this JIT before.
uint64_t replayer_compile(struct replayer *replayer, enum side side, const struct context *context,
                          uint64_t (*meter)(void));
// For any work result but a damaged one.
struct replayed replayer_read(const struct work_result *work);
// Frees the compilations; the JITs and the settings are the caller's.
void replayer_free(struct replayer *replayer);

// The last value of that name, or "".
const char *metric_value(struct span metrics, const char *wanted);
uint64_t metric_count(struct span metrics, const char *wanted);

// Upstream's: 1 for a failure outranks 2 for a difference, which outranks 3 for a miss.
static inline int replay_exit_status(bool failed, bool differed, bool missed)
{
    return failed ? 1 : differed ? 2 : missed ? 3 : 0;
}

// Where what the JIT prints belongs: the user's JitStdOutFile, opened to append as the JIT would, or else stdout.
FILE *jit_output_open(const struct jit_settings *settings, struct error *error);
void jit_output_write(FILE *stream, struct span printed);
// Leaves stdout open. False if a write failed.
bool jit_output_close(FILE *stream, struct error *error);
