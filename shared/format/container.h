// The framing of .mc and .mch files: contexts, their packets, and the map in each packet. See docs/format.md.
#pragma once

#include <stdbool.h>

#include "common/packet_ids.h"
#include "shared/base/bytes.h"
#include "shared/format/limits.h"

#define CONTEXT_OPENING "mc"
#define CONTEXT_CLOSING "42"
#define MAP_TAG_KEYED "LWM1"
#define MAP_TAG_DENSE "DWM1"
// The offset of a null or empty blob.
#define BLOB_NONE UINT32_MAX
// What upstream stores for an exception from the runtime.
#define EXCEPTION_FROM_RUNTIME UINT32_C(0xe06d7363)

enum {
    CONTEXT_HEADER_SIZE = 6, // the opening and the size of the packets
    CONTEXT_FRAMING_SIZE = CONTEXT_HEADER_SIZE + 2,
    CONTEXT_SIZE_LIMIT = 256 << 20,
    PACKET_HEADER_SIZE = 5, // the id and the size of the payload
    PACKET_FRAMING_SIZE = PACKET_HEADER_SIZE + 1,
    PACKET_CLOSING = 0x42,
    MAP_HEADER_SIZE = 12, // the tag, the number of entries and the size of the pool
};

// Whether a packet holds what the JIT made rather than what it asked. The answer is the same in every .NET version.
static inline bool packet_is_result(unsigned id)
{
    static const bool results[MAP_ID_COUNT] = RESULT_PACKETS;
    return results[id];
}

// A map, used in place. A zeroed one is empty.
struct map {
    const uint8_t *keys; // ascending by memcmp; a dense map has none
    const uint8_t *values;
    const uint8_t *pool;
    uint32_t count;
    uint32_t pool_size;
    uint32_t key_size;
    uint32_t value_size;
};

// False when the payload is not a map of such entries. `key_size` 0 asks for a dense map. No payload is an empty map.
bool map_open(struct map *map, struct span payload, uint32_t key_size, uint32_t value_size);
// The value stored under `key`, or NULL.
const void *map_find(const struct map *map, const void *key);
// The blob at `offset` in the pool. Its bytes are NULL for BLOB_NONE and for an offset that is out of bounds.
struct span map_blob(const struct map *map, uint32_t offset);
// The same, and NULL unless the blob ends with a terminator.
const char *map_string(const struct map *map, uint32_t offset);

// Orders like memcmp, which costs more to call than most keys do to compare.
static inline int map_compare_keys(const uint8_t *left, const uint8_t *right, size_t size)
{
    size_t at = 0;
    for (; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t))
        if (load_u64(left + at) != load_u64(right + at))
            return __builtin_bswap64(load_u64(left + at)) < __builtin_bswap64(load_u64(right + at)) ? -1 : 1;
    for (; at < size; at++)
        if (left[at] != right[at])
            return left[at] - right[at];
    return 0;
}

static inline const void *map_key(const struct map *map, uint32_t index)
{
    return map->keys + (size_t)index * map->key_size;
}

static inline const void *map_value(const struct map *map, uint32_t index)
{
    return map->values + (size_t)index * map->value_size;
}
