// asmdiffs: compiles each selected context on both sides, and hands those that differ to the pipeline.
#pragma once

#include "replay/compare/result.h"
#include "replay/pool/pool.h"
#include "replay/run/cache.h"

struct diff_request {
    const struct pool_options *pool;
    struct chosen_jit jits[SIDE_COUNT];
    struct jit_settings settings[SIDE_COUNT];
    struct cache *cache; // open
    bool makes_listings;
    struct symbols *symbols; // may be NULL
    notify_function *notify;
    bool is_lean; // set by the run, if any context is
};

// Needs `listing_limit` and `fail_on` in the result's setup, and leaves the result finished.
// What options such as JitDump make a JIT print is appended to its JitStdOutFile, or goes to standard output.
enum pool_ending diff_run(struct diff_request *request, struct diff_result *result, struct error *error);

#define ALIGN_LOOPS_OPTION "JitAlignLoops"

// Fills in the JITs, their options and the warnings. Unless `setup->align_loops`, the first option of each side must be
// the one that turns alignment off, which the user did not type and the reports do not list.
void diff_describe(struct diff_setup *setup, const struct diff_request *request);
// The JITs alone. No two builds get one label.
void describe_jits(struct diff_setup *setup, const struct chosen_jit jits[SIDE_COUNT]);
void alert_to_lean_recording(struct diff_setup *setup);
