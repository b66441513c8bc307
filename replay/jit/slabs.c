#include "replay/jit/host.h"

#include "shared/base/system.h"

// The JIT frees all the slabs of a compile together, so they are simply cut from blocks, one after another.
enum {
    BLOCK_SIZE = 16 << 20, // the first block is kept; the pages that only a giant method needs are not
    SLAB_ALIGNMENT = 64,
};

struct block {
    _Alignas(SLAB_ALIGNMENT) struct block *earlier;
    size_t size;
    size_t used;
};

static struct block *latest;
static size_t slabs_out;
static size_t bytes_out;
static size_t most_bytes_out;

static struct block *add_block(size_t size)
{
    struct block *block = pages_grow(NULL, 0, size);
    if (block == NULL)
        return NULL;
    pages_prefer_large(block, size);
    *block = (struct block){latest, size, sizeof *block};
    return latest = block;
}

void *slab_take(size_t size)
{
    if (size > SIZE_MAX / 2 || (latest == NULL && add_block(BLOCK_SIZE) == NULL))
        return NULL;
    size = (size + SLAB_ALIGNMENT - 1) / SLAB_ALIGNMENT * SLAB_ALIGNMENT;
    if (size > latest->size - latest->used && add_block(size + BLOCK_SIZE) == NULL)
        return NULL;
    void *slab = (uint8_t *)latest + latest->used;
    latest->used += size;
    slabs_out++;
    bytes_out += size;
    most_bytes_out = bytes_out > most_bytes_out ? bytes_out : most_bytes_out;
    return slab;
}

void slab_give_back(void)
{
    // A JIT that starts a method again, with less optimisation, frees everything first.
    if (slabs_out > 0 && --slabs_out == 0)
        slabs_take_back_all();
}

void slabs_take_back_all(void)
{
    slabs_out = bytes_out = 0;
    if (latest == NULL)
        return;
    while (latest->earlier != NULL) {
        struct block *block = latest;
        latest = block->earlier;
        pages_free(block, block->size);
    }
    latest->used = sizeof *latest;
}

size_t slabs_peak(void)
{
    size_t peak = most_bytes_out;
    most_bytes_out = 0;
    return peak;
}
