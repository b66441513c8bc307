// What became of the contexts of a replay, gathered into the object that --json writes.
#pragma once

#include <jansson.h>

#include "replay/compare/replayer.h"

struct tally {
    bool verifies;
    json_int_t ok;
    json_int_t verified;
    json_int_t unverifiable; // no results are stored
    json_int_t other_build;  // of the mismatched, those that another build of the JIT recorded
    json_int_t code_bytes;
    // Each holds an object for each such context.
    json_t *misses;
    json_t *failures;
    json_t *mismatches;
    json_t *damage;
};

struct tally tally_create(bool verifies);
void tally_add_damage(struct tally *tally, const struct work_result *work);
void tally_add(struct tally *tally, const struct work_result *work, const struct replayed *replayed,
               const struct chosen_jit *chosen);
// Adds the counts and the lists to `result`, and frees the tally.
void tally_finish(struct tally *tally, json_t *result);

// A JSON string of text that may hold any bytes.
json_t *json_safe_string(const char *text);
