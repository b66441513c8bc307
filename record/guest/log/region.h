// Growing memory straight from the kernel: it can be used in a signal handler, and running out is not fatal.
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"

// A zeroed one is empty. Growing may move it.
struct region {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool failed; // something did not fit since it was last emptied
};

bool region_reserve(struct region *region, size_t extra);
// Empties it, and gives back the memory that an unusually large use left.
void region_empty(struct region *region);

// Adds `size` uninitialised bytes and returns where they start, or NULL.
static inline void *region_extend(struct region *region, size_t size)
{
    if (size >= region->capacity - region->size && !region_reserve(region, size))
        return NULL;
    region->size += size;
    return region->bytes + region->size - size;
}

static inline void region_append(struct region *region, const void *bytes, size_t size)
{
    void *to = region_extend(region, size);
    if (to != NULL && size > 0)
        memcpy(to, bytes, size);
}

// Like mempcpy, which costs more to call than most keys and values do to copy.
static inline uint8_t *copy_small(uint8_t *to, const void *from, size_t size)
{
    const uint8_t *bytes = from;
    if (size >= 8 && size <= 16) {
        store_u64(to, load_u64(bytes));
        store_u64(to + size - 8, load_u64(bytes + size - 8));
    } else if (size == 4) {
        store_u32(to, load_u32(bytes));
    } else if (size > 0) {
        memcpy(to, bytes, size);
    }
    return to + size;
}

static inline struct span region_contents(const struct region *region)
{
    return (struct span){region->bytes, region->size};
}

// A hash table from 64-bit keys to numbers that are not zero, in a region.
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
