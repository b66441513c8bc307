// Which contexts a command works on. The parts apply in this order: numbers, filter, hottest, shard.
#pragma once

#include "shared/collection/inputs.h"
#include "shared/collection/ranges.h"
#include "shared/format/filter.h"

// A zeroed selection takes everything.
struct selection {
    bool has_numbers; // with no numbers, it takes nothing
    bool inverted;    // takes the contexts that are not among the numbers
    struct ranges numbers;
    struct filter filter;
    uint64_t hottest;     // 0 for all
    uint32_t shard;       // from 1
    uint32_t shard_count; // 0 for no shards
};

// Each takes an option's argument: of -c (which may be repeated), --hot and --shard.
bool selection_add_numbers(struct selection *selection, const char *argument, struct error *error);
bool selection_set_hottest(struct selection *selection, const char *argument, struct error *error);
bool selection_set_shard(struct selection *selection, const char *argument, struct error *error);
void selection_free(struct selection *selection);

// Equal for the shards of one run, wherever their inputs lie. It covers the selection apart from the shard, and the
// size and some samples of each file; of a pipe it covers nothing.
bool selection_fingerprint(const struct selection *selection, const struct inputs *inputs,
                           char text[IDENTITY_TEXT_SIZE], struct error *error);
