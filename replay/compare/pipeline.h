// What asmdiffs and diff do with the pairs whose code differs: explain each, rank them, and list the leaders.
#pragma once

#include "replay/compare/changes/account.h"
#include "replay/compare/side_pass.h"

struct pair {
    uint64_t numbers[SIDE_COUNT]; // in the sources
    bool initializes_otherwise;   // one side checks more often whether a class is initialised
    struct spooled base_account;  // or the reason why there is none
    struct difference *difference;
};

struct pipeline {
    // The caller sets these, and zeroes the rest.
    struct result *result;
    struct side_source sources[SIDE_COUNT];
    const struct circumstances *circumstances; // NULL when a pair is one context
    const struct pool_options *limits;         // its workers and timeout
    struct symbols *symbols;                   // may be NULL; the pipeline closes them
    bool makes_listings;
    notify_function *notify;

    LIST(struct pair) pairs;
    struct spool spool;
};

// Adds the comparison, whose code must differ, to the result.
bool pipeline_add(struct pipeline *pipeline, struct pair pair, const struct comparison *comparison,
                  struct error *error);
// Fills in the pairs' changes, and finishes the result.
enum pool_ending pipeline_finish(struct pipeline *pipeline, struct error *error);
void pipeline_free(struct pipeline *pipeline);
