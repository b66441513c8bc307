// A hash table from 64-bit keys to numbers that are not zero, in a region.
#pragma once

#include "record/guest/log/region.h"

struct PACKED number_slot {
    uint64_t key;
    uint32_t number; // 0: the slot is free
};

struct number_table {
    struct region memory; // every size that the table has had, the current one last
    struct number_slot *slots;
    uint32_t mask;
    uint32_t count;
};

// Empties it. False when memory ran out; then nothing else may be called.
bool number_table_reset(struct number_table *table, uint32_t expected_count);
bool number_table_grow(struct number_table *table);

// Fills a free slot that a search ended on. Slots move, so the pointer is dead afterwards.
static inline bool number_table_fill(struct number_table *table, struct number_slot *slot, uint64_t key,
                                     uint32_t number)
{
    // A table that could not grow takes no more, so that searches still end.
    if (table->memory.failed)
        return false;
    *slot = (struct number_slot){key, number};
    return ++table->count <= table->mask / 2 || number_table_grow(table);
}

static inline struct number_slot *number_table_search_from(const struct number_table *table, uint32_t index,
                                                           uint64_t key)
{
    for (;; index++) {
        struct number_slot *slot = &table->slots[index & table->mask];
        if (slot->number == 0 || slot->key == key)
            return slot;
    }
}

// The first slot with `key`, or the free one where it belongs.
static inline struct number_slot *number_table_search(const struct number_table *table, uint64_t key)
{
    return number_table_search_from(table, (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 36), key);
}

// The next such slot, for keys that are hashes and can therefore collide.
static inline struct number_slot *number_table_search_on(const struct number_table *table,
                                                         const struct number_slot *slot)
{
    return number_table_search_from(table, (uint32_t)(slot - table->slots) + 1, slot->key);
}
