// Nothing in a collection is aligned. Files and supported hosts are both little-endian.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PACKED __attribute__((packed))

struct span {
    const uint8_t *bytes;
    size_t size;
};

// Takes a value of a known size off the front.
static inline bool span_take(struct span *packed, void *to, size_t size)
{
    if (packed->size < size)
        return false;
    memcpy(to, packed->bytes, size);
    *packed = (struct span){packed->bytes + size, packed->size - size};
    return true;
}

static inline uint32_t load_u32(const void *from)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint64_t load_u64(const void *from)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store_u32(void *to, uint32_t value)
{
    memcpy(to, &value, sizeof value);
}

static inline void store_u64(void *to, uint64_t value)
{
    memcpy(to, &value, sizeof value);
}
