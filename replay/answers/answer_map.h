// One of a context's maps, opened for a compile, with a hash table over its keys.
#pragma once

#include "shared/format/container.h"
#include "shared/support/list.h"

// Between two queries the JIT pushes it out of the nearest caches, so all that a look-up needs is in one cache line,
// and the table stands in for the many misses of a binary search.
struct answer_map {
    _Alignas(64) struct map map; // its sizes stay from compile to compile
    uint64_t opened_in;          // the number of a compile
    uint32_t first_slot;
    uint8_t slot_bits; // 0 for a map that has no table
    bool counts_calls; // it has later answers, or their use is noted
};

// Each is an entry's position plus one, or 0.
struct answer_slots {
    LIST_OF(uint16_t);
};

// The tables of all maps go into `slots`.
void answer_map_index(struct answer_map *answers, struct answer_slots *slots);

// A key is 4 bytes, or at least a word. The last word may overlap the one before it.
static inline uint64_t key_last_word(const uint8_t *key, size_t size)
{
    return size >= sizeof(uint64_t) ? load_u64(key + size - sizeof(uint64_t)) : load_u32(key);
}

static inline size_t answer_map_first_probe(const struct answer_map *answers, const uint8_t *key, size_t size)
{
    uint64_t mixed = key_last_word(key, size);
    for (size_t at = 0; at + sizeof(uint64_t) < size; at += sizeof(uint64_t))
        mixed = (mixed << 7 | mixed >> 57) + load_u64(key + at);
    return mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - answers->slot_bits);
}

// For a map with a table. A caller that gives the key's size as a constant gets no loop over it.
static inline __attribute__((always_inline)) const void *
answer_map_probe(const struct answer_map *answers, const struct answer_slots *slots, const uint8_t *key, size_t size)
{
    const uint16_t *table = slots->items + answers->first_slot;
    size_t mask = ((size_t)1 << answers->slot_bits) - 1;
    for (size_t probe = answer_map_first_probe(answers, key, size); table[probe] != 0; probe = (probe + 1) & mask) {
        const uint8_t *stored = answers->map.keys + (table[probe] - 1U) * size;
        uint64_t difference = key_last_word(stored, size) ^ key_last_word(key, size);
        for (size_t at = 0; at + sizeof(uint64_t) < size; at += sizeof(uint64_t))
            difference |= load_u64(stored + at) ^ load_u64(key + at);
        if (difference == 0)
            return map_value(&answers->map, table[probe] - 1U);
    }
    return NULL;
}

// As map_find. A dense map has one answer.
const void *answer_map_find(const struct answer_map *answers, const struct answer_slots *slots, const void *key);
