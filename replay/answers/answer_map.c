#include "replay/answers/answer_map.h"

void answer_map_index(struct answer_map *answers, struct buffer *slots)
{
    const struct map *map = &answers->map;
    answers->slot_bits = 0;
    if (map->count == 0 || map->count > UINT16_MAX || map->key_size == 0)
        return;
    // From four to eight slots for each entry, since a second probe is a branch that cannot be predicted.
    answers->slot_bits = (uint8_t)(34 - __builtin_clz(map->count));
    answers->first_slot = (uint32_t)(slots->size / sizeof(answer_slot));
    size_t count = (size_t)1 << answers->slot_bits;
    answer_slot *table = memset(buffer_extend(slots, count * sizeof *table), 0, count * sizeof *table);
    for (uint32_t position = 0; position < map->count; position++) {
        size_t at = answer_map_first_probe(answers, map_key(map, position), map->key_size);
        while (table[at] != 0)
            at = (at + 1) & (count - 1);
        table[at] = (answer_slot)(position + 1);
    }
}

const void *answer_map_find(const struct answer_map *answers, const struct buffer *slots, const void *key)
{
    const struct map *map = &answers->map;
    if (answers->slot_bits > 0)
        return answer_map_probe(answers, slots, key, map->key_size);
    return map->key_size > 0 ? map_find(map, key) : map->count > 0 ? map->values : NULL;
}
