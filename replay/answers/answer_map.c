#include "replay/answers/answer_map.h"

void answer_map_index(struct answer_map *answers, struct answer_slots *slots)
{
    const struct map *map = &answers->map;
    answers->slot_bits = 0;
    if (map->count == 0 || map->count > UINT16_MAX || map->key_size == 0)
        return;
    // From four to eight slots for each entry, since a second probe is a branch that cannot be predicted.
    answers->slot_bits = (uint8_t)(34 - __builtin_clz(map->count));
    answers->first_slot = slots->count;
    uint32_t count = 1U << answers->slot_bits;
    LIST_RESIZE(*slots, slots->count + count);
    uint16_t *table = memset(slots->items + answers->first_slot, 0, count * sizeof *table);
    for (uint32_t position = 0; position < map->count; position++) {
        size_t at = answer_map_first_probe(answers, map_key(map, position), map->key_size);
        while (table[at] != 0)
            at = (at + 1) & (count - 1);
        table[at] = (uint16_t)(position + 1);
    }
}

const void *answer_map_find(const struct answer_map *answers, const struct answer_slots *slots, const void *key)
{
    const struct map *map = &answers->map;
    if (answers->slot_bits > 0)
        return answer_map_probe(answers, slots, key, map->key_size);
    return map->key_size > 0 ? map_find(map, key) : map->count > 0 ? map->values : NULL;
}
