// Checks that results are the shards of one run, each of them once.
#pragma once

#include <jansson.h>

#include "shared/base/error.h"
#include "shared/support/buffer.h"

struct shard {
    const char *path;
    const char *command;
    json_int_t index;
    json_int_t count;
    json_int_t contexts;
    json_t *run;
    json_t *head; // holds `command` and `run`
};

// A zeroed set is empty.
struct shard_set {
    struct buffer shards;
    size_t leader; // the lowest shard that has contexts; the joined result names its JITs and inputs
};

// `leads` tells whether the result has become the leader. The error does not name `path`.
bool shard_set_add(struct shard_set *set, const char *path, json_t *head, bool *leads, struct error *error);
bool shard_set_check_complete(struct shard_set *set, struct error *error);
void shard_set_free(struct shard_set *set);
