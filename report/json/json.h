// A result as JSON: writing it, reading it back, and joining those of shards.
#pragma once

#include <jansson.h>

#include "report/files.h"

enum {
    // Raised when `jitrr report` could misread a result of asmdiffs.
    RESULT_FORMAT = 1
};

extern const char *const side_status_names[STATUS_COUNT];

// With details only of what was not compared, and without the methods that a page cannot hold.
report_writer result_write_page_json;
// The JIT, the totals and the problems of a replay; or NULL.
json_t *replay_json(const struct result *result, struct error *error);

json_t *change_json(const struct change *site);

// The files may come in any order, and may be gzip, a pipe or "-". It is an error when a shard is missing, repeated or
// from another run. `result` must be zeroed, and freed even after a failure; otherwise it is finished.
bool join_results(struct result *result, char *const *paths, size_t count, struct error *error);

// What the writers share: values.c

void json_set_count(json_t *object, const char *key, uint64_t count);
// Unless the text is empty.
void json_set_text(json_t *object, const char *key, const char *text);
// Sets base_NAME and diff_NAME.
void json_set_counts(json_t *object, const char *name, const uint64_t counts[SIDE_COUNT]);
// Each side's samples, with the change in time that they show.
void json_set_times(json_t *object, const char *key, const struct result *result, uint64_t base, uint64_t diff);
json_t *context_json(uint64_t context, const char *name, enum tier tier);
json_t *text_list_json(const struct text_list *list);
json_t *sections_json(unsigned sections);
json_t *site_id_json(uint64_t id);
// "contexts", "damaged" and what was left out.
json_t *with_coverage(json_t *object, const struct result *result);
// "command", "shard", and "run", which this takes: what the shards of one run have in common.
json_t *with_identity(json_t *object, const struct setup *setup, json_t *run);

// The whole of a replay or of tpdiff, or NULL: outcomes.c
json_t *outcomes_json(const struct result *result, struct error *error);
// All of asmdiffs or diff but the long arrays: head.c
json_t *result_head_json(const struct result *result, bool for_page);
