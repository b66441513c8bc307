// Growing memory straight from the kernel: it can be used in a signal handler, and running out is not fatal.
#ifndef JITRR_RECORD_RECORDER_REGION_H
#define JITRR_RECORD_RECORDER_REGION_H

#include <stdbool.h>

#include "shared/bytes.h"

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

static inline struct span region_contents(const struct region *region)
{
    return (struct span){region->bytes, region->size};
}

#endif
