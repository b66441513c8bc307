// The hash table over a map's keys.
#include "replay/answers/replay.h"

// A slot holds an entry's position plus one, or 0.
typedef uint16_t slot;

enum {
    FEWEST_INDEXED = 8,
    WORD_SIZE = sizeof(uint64_t),
};

// A key is 4 bytes, or at least a word. Here and below, the last word may overlap the one before it.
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

void answer_map_index(struct answer_map *answers, struct buffer *slots)
{
    const struct map *map = &answers->map;
    answers->slot_bits = 0;
    if (map->count < FEWEST_INDEXED || map->count > UINT16_MAX || map->key_size < WORD_SIZE)
        return;
    // From two to four slots for each entry.
    answers->slot_bits = (uint8_t)(33 - __builtin_clz(map->count));
    answers->first_slot = (uint32_t)(slots->size / sizeof(slot));
    size_t count = (size_t)1 << answers->slot_bits;
    slot *table = memset(buffer_extend(slots, count * sizeof(slot)), 0, count * sizeof(slot));
    for (uint32_t position = 0; position < map->count; position++) {
        size_t at = first_probe(map_key(map, position), map->key_size, answers->slot_bits);
        while (table[at] != 0)
            at = (at + 1) & (count - 1);
        table[at] = (slot)(position + 1);
    }
}

static const void *find_without_table(const struct map *map, const void *key)
{
    if (map->key_size == 0)
        return map->count > 0 ? map->values : NULL;
    if (map->count >= FEWEST_INDEXED)
        return map_find(map, key);
    for (uint32_t position = 0; position < map->count; position++)
        if (map->key_size < WORD_SIZE ? load_u32(map_key(map, position)) == load_u32(key)
                                      : keys_equal(map_key(map, position), key, map->key_size))
            return map_value(map, position);
    return NULL;
}

const void *answer_map_find(const struct answer_map *answers, const struct buffer *slots, const void *key)
{
    const struct map *map = &answers->map;
    if (answers->slot_bits == 0)
        return find_without_table(map, key);
    const slot *table = (const slot *)slots->bytes + answers->first_slot;
    size_t mask = ((size_t)1 << answers->slot_bits) - 1;
    for (size_t at = first_probe(key, map->key_size, answers->slot_bits); table[at] != 0; at = (at + 1) & mask)
        if (keys_equal(map_key(map, table[at] - 1U), key, map->key_size))
            return map_value(map, table[at] - 1U);
    return NULL;
}
