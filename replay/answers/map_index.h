// A hash table over a map's keys. Between two queries the JIT pushes the map out of the nearest caches, so each step
// of a binary search is a miss, and a table pays for itself within one compile.
#ifndef JITRR_REPLAY_ANSWERS_MAP_INDEX_H
#define JITRR_REPLAY_ANSWERS_MAP_INDEX_H

#include "shared/buffer.h"
#include "shared/container.h"

struct map_index {
    uint32_t first_slot;
    uint32_t bits; // 0 for a map that has no table
};

// The slots of all maps go into one buffer.
struct map_index map_index_build(const struct map *map, struct buffer *slots);
// As map_find.
const void *map_index_find(const struct map *map, struct map_index index, const struct buffer *slots, const void *key);

#endif
