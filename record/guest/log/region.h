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
void region_append(struct region *region, const void *bytes, size_t size);

// Adds `size` uninitialised bytes and returns where they start, or NULL.
static inline void *region_extend(struct region *region, size_t size)
{
    if (size >= region->capacity - region->size && !region_reserve(region, size))
        return NULL;
    region->size += size;
    return region->bytes + region->size - size;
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
