// What asmdiffs and diff do with the pairs whose code differs: explain each, rank them, and list the leaders.
#pragma once

#include "replay/compare/changes/account.h"
#include "replay/compare/result.h"
#include "replay/pool/pool.h"

// Where one side's contexts are, which must be no pipe, and what compiles them.
struct pair_source {
    struct inputs inputs;
    struct chosen_jit *jit;
    struct jit_settings settings;
};

struct pair {
    uint64_t numbers[SIDE_COUNT]; // in the sources
    bool initializes_otherwise;   // one side checks more often whether a class is initialised
    struct spooled comparison;
    struct spooled base_account; // or the reason why there is none
    struct difference *difference;
};

struct pipeline {
    // The caller sets these, and zeroes the rest.
    struct diff_result *result;
    struct pair_source sources[SIDE_COUNT];
    const struct circumstances *circumstances; // NULL when a pair is one context
    const struct pool_options *limits;         // its workers and timeout
    struct symbols *symbols;                   // may be NULL
    bool makes_listings;
    notify_function *notify;

    struct buffer pairs;
    struct spool spool;
};

// Takes a pair's numbers and its comparison, which must be a difference.
bool pipeline_add(struct pipeline *pipeline, struct pair pair, const struct comparison *comparison,
                  struct error *error);
// Adds the pairs to the result, and finishes that.
enum pool_ending pipeline_finish(struct pipeline *pipeline, struct error *error);
void pipeline_free(struct pipeline *pipeline);

#define INPUT_CHANGED "an input changed while it was being compared"

// For a run over one side's source. It selects nothing until numbers are added.
struct pool_options pipeline_pool_options(const struct pipeline *pipeline, enum side side);
