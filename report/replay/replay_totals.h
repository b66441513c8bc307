// What became of the contexts of a replay, gathered into the object that --json writes.
#pragma once

#include <jansson.h>

#include "replay/run/replayer.h"

struct replay_totals {
    bool verifies;
    json_int_t ok;
    json_int_t damaged;
    json_int_t verified;
    json_int_t unverifiable; // no results are stored
    json_int_t other_build;  // of the mismatched, those that another build of the JIT recorded
    json_int_t code_bytes;
    // Each holds an object for each such context.
    json_t *misses;
    json_t *failures;
    json_t *mismatches;
    json_t *damage;
    json_t *metrics;        // the total of each that the JIT reports as a number
    size_t costliest_limit; // 0 unless they are wanted, which takes a replayer that measures
    json_t *costliest;      // the dearest first
};

struct replay_totals replay_totals_create(bool verifies);
void replay_totals_add_damage(struct replay_totals *totals, const struct work_result *work);
void replay_totals_add(struct replay_totals *totals, const struct work_result *work, const struct replayed *replayed,
                       const struct chosen_jit *chosen);
// Adds the pool's `left_out` to the result of any command.
void replay_totals_add_left_out(const struct string_table *left_out, json_t *result);
// Adds the counts and the lists to `result`, and frees the totals.
void replay_totals_finish(struct replay_totals *totals, json_t *result);

// For reading a result, which may be anyone's file: "" and 0 stand for what is absent.
static inline const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

static inline long long count_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
