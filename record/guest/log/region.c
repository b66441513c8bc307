#include "record/guest/log/region.h"

#include "shared/base/system.h"

enum {
    SMALLEST_CAPACITY = 64 << 10,
    LARGEST_KEPT_CAPACITY = 2 << 20,
    // Offsets into a region are kept in 32 bits.
    LARGEST_SIZE = 1 << 30,
};

bool region_reserve(struct region *region, size_t extra)
{
    void *bytes = NULL;
    size_t capacity = region->capacity > 0 ? region->capacity : SMALLEST_CAPACITY;
    if (extra < LARGEST_SIZE - region->size) {
        while (capacity <= region->size + extra)
            capacity *= 2;
        bytes = pages_grow(region->bytes, region->capacity, capacity);
    }
    if (bytes == NULL) {
        region->failed = true;
        return false;
    }
    region->bytes = bytes;
    region->capacity = capacity;
    return true;
}

void region_empty(struct region *region)
{
    if (region->capacity > LARGEST_KEPT_CAPACITY) {
        pages_shrink(region->bytes, region->capacity, LARGEST_KEPT_CAPACITY);
        region->capacity = LARGEST_KEPT_CAPACITY;
    }
    region->size = 0;
    region->failed = false;
}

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
