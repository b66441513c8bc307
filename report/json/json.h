// A result as JSON: writing it, reading it back, and joining those of shards.
#pragma once

#include <jansson.h>

#include "replay/compare/result.h"

enum {
    // Raised when `jitrr report` could misread an older or newer result.
    RESULT_FORMAT = 1
};

extern const char *const side_status_names[STATUS_COUNT];

// All that `jitrr report` needs to write the same reports.
bool result_write_json(FILE *stream, const struct diff_result *result, struct error *error);
// With details only of what was not compared, and without the methods that a page cannot hold.
bool result_write_page_json(FILE *stream, const struct diff_result *result, struct error *error);

// Parts of both.
json_t *result_head_json(const struct diff_result *result, bool for_page);
json_t *text_list_json(const struct text_list *list);
void json_set_count(json_t *object, const char *key, uint64_t count);

// Replaces `setup` with the file's, as that of a whole run. The file may be anyone's, so every value is checked.
bool setup_from_json(struct diff_setup *setup, json_t *file, struct error *error);
// Adds the file's comparisons and listings. The totals are not read, but worked out again.
bool result_add_json(struct diff_result *result, json_t *file, struct error *error);

struct joined {
    json_t *replay;           // the result of `jitrr replay`, or NULL when the shards are of asmdiffs
    struct diff_result diffs; // finished
};

// The files may come in any order, and may be gzip, a pipe or "-". It is an error when a shard is missing, repeated or
// from another run. `joined` must be zeroed, and freed even after a failure.
bool join_results(struct joined *joined, char *const *paths, size_t count, struct error *error);
void joined_free(struct joined *joined);
