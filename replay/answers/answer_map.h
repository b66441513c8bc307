// One of a context's maps, opened for a compile. Between two queries the JIT pushes it out of the nearest caches, so
// all that a look-up needs is in one cache line, and a hash table stands in for the many misses of a binary search.
#pragma once

#include "shared/format/container.h"
#include "shared/support/buffer.h"

struct answer_map {
    _Alignas(64) struct map map; // its sizes stay from compile to compile
    uint64_t opened_in;          // the number of a compile
    uint32_t first_slot;
    uint8_t slot_bits; // 0 for a map that has no table
    bool has_later_answers;
};

// The tables of all maps go into `slots`.
void answer_map_index(struct answer_map *answers, struct buffer *slots);
// As map_find. A dense map has one answer.
const void *answer_map_find(const struct answer_map *answers, const struct buffer *slots, const void *key);
