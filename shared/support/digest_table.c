#include "shared/support/digest_table.h"

#include "shared/base/bytes.h"
#include "shared/base/system.h"
#include "shared/support/memory.h"

// A free slot's key starts with 0, which no other does.
static uint8_t *slot_for(const struct digest_table *table, const uint8_t *key, size_t slot_size)
{
    for (uint64_t at = load_u64(key) * table->multiplier >> 32;; at++) {
        uint8_t *slot = table->slots + (at & (table->slot_count - 1)) * slot_size;
        if (slot[0] == 0 || memcmp(slot, key, sizeof(struct identity)) == 0)
            return slot;
    }
}

static void grow(struct digest_table *table, size_t slot_size)
{
    struct digest_table old = *table;
    // Random, so that no collection can be made to fill one run of slots.
    static _Thread_local uint64_t multiplier;
    if (multiplier == 0)
        multiplier = process_random();
    table->multiplier = multiplier |= 1;
    table->slot_count = old.slot_count > 0 ? 2 * old.slot_count : 16;
    table->slots = must_allocate(table->slot_count, slot_size);
    for (size_t at = 0; at < old.slot_count * slot_size; at += slot_size)
        if (old.slots[at] != 0)
            memcpy(slot_for(table, old.slots + at, slot_size), old.slots + at, slot_size);
    free(old.slots);
}

void *digest_table_at(struct digest_table *table, struct identity key, size_t value_size)
{
    if (table->count >= table->slot_count / 4 * 3)
        grow(table, sizeof key + value_size);
    key.bytes[0] |= 1;
    uint8_t *slot = slot_for(table, key.bytes, sizeof key + value_size);
    table->count += slot[0] == 0;
    return mempcpy(slot, &key, sizeof key);
}

void *digest_table_find(const struct digest_table *table, struct identity key, size_t value_size)
{
    key.bytes[0] |= 1;
    uint8_t *slot = table->slot_count > 0 ? slot_for(table, key.bytes, sizeof key + value_size) : NULL;
    return slot != NULL && slot[0] != 0 ? slot + sizeof key : NULL;
}
