// Joins the JSON results of the shards of one run.
#pragma once

#include <jansson.h>

#include "replay/compare/result.h"

struct joined {
    json_t *replay;           // the result of `jitrr replay`, or NULL when the shards are of asmdiffs
    struct diff_result diffs; // finished
};

// The files may come in any order. It is an error when a shard is missing, repeated or from another run.
// `joined` must be zeroed, and freed even after a failure.
bool join_results(struct joined *joined, char *const *paths, size_t count, struct error *error);
void joined_free(struct joined *joined);
