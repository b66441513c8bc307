#include "record/guest/log/number_table.h"

static bool add_slots(struct number_table *table, uint32_t capacity)
{
    struct number_slot *slots = region_extend(&table->memory, capacity * sizeof *slots);
    if (slots == NULL)
        return false;
    table->slots = memset(slots, 0, capacity * sizeof *slots);
    table->mask = capacity - 1;
    return true;
}

bool number_table_reset(struct number_table *table, uint32_t expected_count)
{
    uint32_t capacity = 64;
    while (capacity / 2 < expected_count)
        capacity *= 2;
    region_empty(&table->memory);
    table->count = 0;
    return add_slots(table, capacity);
}

bool number_table_grow(struct number_table *table)
{
    uint32_t old_capacity = table->mask + 1;
    if (!add_slots(table, 4 * old_capacity))
        return false;
    for (const struct number_slot *old = table->slots - old_capacity; old < table->slots; old++) {
        if (old->number == 0)
            continue;
        struct number_slot *slot = number_table_search(table, old->key);
        while (slot->number != 0)
            slot = number_table_search_on(table, slot);
        *slot = *old;
    }
    return true;
}
