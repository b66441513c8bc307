#include "replay/answers/map_index.h"

// A slot holds an entry's position plus one, or 0.
typedef uint16_t slot;

enum {
    FEWEST_INDEXED = 6,
    WORD_SIZE = sizeof(uint64_t),
};

// Here and below, the last word may overlap the one before it.
static inline size_t first_probe(const uint8_t *key, size_t size, uint32_t bits)
{
    uint64_t mixed = load_u64(key + size - WORD_SIZE);
    for (size_t at = 0; at + WORD_SIZE < size; at += WORD_SIZE)
        mixed = (mixed << 7 | mixed >> 57) + load_u64(key + at);
    return mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

static inline bool keys_equal(const uint8_t *left, const uint8_t *right, size_t size)
{
    uint64_t difference = load_u64(left + size - WORD_SIZE) ^ load_u64(right + size - WORD_SIZE);
    for (size_t at = 0; at + WORD_SIZE < size; at += WORD_SIZE)
        difference |= load_u64(left + at) ^ load_u64(right + at);
    return difference == 0;
}

struct map_index map_index_build(const struct map *map, struct buffer *slots)
{
    if (map->count < FEWEST_INDEXED || map->count > UINT16_MAX || map->key_size < WORD_SIZE)
        return (struct map_index){0};
    // From two to four slots for each entry.
    struct map_index index = {(uint32_t)(slots->size / sizeof(slot)), 33 - (uint32_t)__builtin_clz(map->count)};
    size_t mask = ((size_t)1 << index.bits) - 1;
    slot *table = memset(buffer_extend(slots, sizeof(slot) << index.bits), 0, sizeof(slot) << index.bits);
    for (uint32_t position = 0; position < map->count; position++) {
        size_t at = first_probe(map_key(map, position), map->key_size, index.bits);
        while (table[at] != 0)
            at = (at + 1) & mask;
        table[at] = (slot)(position + 1);
    }
    return index;
}

const void *map_index_find(const struct map *map, struct map_index index, const struct buffer *slots, const void *key)
{
    if (index.bits == 0)
        return map_find(map, key);
    const slot *table = (const slot *)slots->bytes + index.first_slot;
    size_t mask = ((size_t)1 << index.bits) - 1;
    for (size_t at = first_probe(key, map->key_size, index.bits); table[at] != 0; at = (at + 1) & mask) {
        if (keys_equal(map_key(map, table[at] - 1U), key, map->key_size))
            return map_value(map, table[at] - 1U);
    }
    return NULL;
}
