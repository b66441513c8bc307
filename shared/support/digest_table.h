// Values of one size, each under a 128-bit hash.
#pragma once

#include <string.h>

#include "shared/base/hash.h"

// A zeroed one is empty.
struct digest_table {
    uint8_t *slots; // each a key and a value; free them when done
    size_t slot_count;
    size_t count;
    uint64_t multiplier;
};

// Adds a zeroed value when the key is new. The result lasts until the next call. `value_size` is a multiple of 8.
void *digest_table_at(struct digest_table *table, struct identity key, size_t value_size);
// NULL when it has no such key.
void *digest_table_find(const struct digest_table *table, struct identity key, size_t value_size);

// As digest_table_at, for a hash of 64 bits.
static inline void *digest_table_at_number(struct digest_table *table, uint64_t hash, size_t value_size)
{
    struct identity key;
    memcpy(mempcpy(key.bytes, &hash, sizeof hash), &hash, sizeof hash);
    return digest_table_at(table, key, value_size);
}
