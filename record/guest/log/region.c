#include "record/guest/log/region.h"

#include <sys/mman.h>

enum {
    SMALLEST_CAPACITY = 64 << 10,
    LARGEST_KEPT_CAPACITY = 2 << 20,
    // Offsets into a region are kept in 32 bits.
    LARGEST_SIZE = 1 << 30,
};

bool region_reserve(struct region *region, size_t extra)
{
    void *bytes = MAP_FAILED;
    size_t capacity = region->capacity > 0 ? region->capacity : SMALLEST_CAPACITY;
    if (extra < LARGEST_SIZE - region->size) {
        while (capacity <= region->size + extra)
            capacity *= 2;
        bytes = region->bytes == NULL ? mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                      : mremap(region->bytes, region->capacity, capacity, MREMAP_MAYMOVE);
    }
    if (bytes == MAP_FAILED) {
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
        munmap(region->bytes + LARGEST_KEPT_CAPACITY, region->capacity - LARGEST_KEPT_CAPACITY);
        region->capacity = LARGEST_KEPT_CAPACITY;
    }
    region->size = 0;
    region->failed = false;
}

void region_append(struct region *region, const void *bytes, size_t size)
{
    void *to = region_extend(region, size);
    if (to != NULL && size > 0)
        memcpy(to, bytes, size);
}
