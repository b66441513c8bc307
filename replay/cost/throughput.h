// What two JITs spend on compiling. One pass finds the contexts that both compile, and times their phases. A second
// counts instructions, which the time log would distort.
#pragma once

#include "replay/cost/counter.h"
#include "replay/result/gather.h"

// The option with which tpdiff, under valgrind, calls throughput_count_for_parent.
#define COUNT_IN_OPTION "count-in"

struct throughput {
    struct gathering gathering; // the caller sets its replayer's JITs, settings and cache, its pool, result and notify
    enum counter counter;
    struct text_list arguments; // of tpdiff, with which it is run again under valgrind

    struct result timed;       // the contexts that both sides compiled, until they are counted
    uint64_t cpu_microseconds; // that these took
};

// Leaves the result finished.
enum pool_ending throughput_run(struct throughput *run, struct error *error);
enum pool_ending throughput_count_for_parent(struct throughput *run, const char *folder, struct error *error);

// phases.c

enum {
    // The log's cycles are those of the wall clock, so the least of several compiles is taken.
    TIMING_ROUNDS = 2
};

// For replayer.compile. Its payload is the cycles of each phase, in the form of metrics.
void compile_timing_phases(const struct chosen_jit *chosen, const struct jit_settings *settings,
                           const struct context *context, struct compilation *compilation);

// builds.c

// Alerts when the JITs' own code was not optimised alike, which changes a count more than most patches do.
void alert_to_unlike_builds(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT]);
