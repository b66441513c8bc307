// What two JITs spend on compiling. One pass finds the contexts that both compile, and times their phases. A second
// counts instructions, which the time log would distort.
#pragma once

#include <jansson.h>

#include "replay/run/replayer.h"

// throughput_counter.c

enum counter {
    COUNTER_HARDWARE,
    COUNTER_VALGRIND,
    COUNTER_PAGE_FAULTS, // it takes the way of the hardware's, on any machine
    COUNTER_COUNT
};

enum {
    VALGRIND_SLOWDOWN = 40
};

extern const char *const counter_names[COUNTER_COUNT];

// The error says what to install or permit.
bool counter_is_usable(enum counter counter, struct error *error);
// Runs this program under valgrind, which leaves its logs in `folder`. Returns the wait status, as child_run does.
int counter_run_valgrind(const char *folder, char *const *arguments, struct buffer *output);
// Once in a process that counts, or in its parent. `folder` is valgrind's.
void counter_choose(enum counter counter, const char *folder);
// A running count of this process.
uint64_t counter_read(void);
// Whether some of the counting since the last call was lost.
bool counter_lapsed(void);

// throughput_phases.c

enum {
    // The log's cycles are those of the wall clock, so the least of several compiles is taken.
    TIMING_ROUNDS = 2
};

// For replayer.compile. What it leaves as printed is the cycles of each phase, in the form of metrics.
void compile_timing_phases(const struct chosen_jit *chosen, const struct jit_settings *settings,
                           const struct context *context, struct compilation *compilation);

// throughput.c

struct throughput {
    struct replayer replayer; // with two JITs, and maybe a cache
    const struct pool_options *pool;
    notify_function *notify;
    struct buffer numbers; // of the contexts that both sides compile, as a list file has them
    uint64_t compiled;
    uint64_t cpu_microseconds; // that these took
    uint64_t damaged;
    json_t *methods;
    json_t *misses;
    json_t *failures;
    struct string_table phases; // each value is the cycles of the two sides
    struct string_table left_out;
};

enum pool_ending throughput_time(struct throughput *run, struct error *error);
// Counts the contexts of the list file at `path`, and appends what throughput_finish needs to `counts`.
enum pool_ending throughput_count(struct throughput *run, enum counter counter, const char *path, struct buffer *counts,
                                  struct error *error);
// Adds the totals, the methods, the phases and the problems to `result`.
void throughput_finish(struct throughput *run, struct span counts, json_t *result);
void throughput_free(struct throughput *run);
