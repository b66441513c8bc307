#include "record/guest/names/speller.h"

#include <stdatomic.h>

#include "shared/base/system.h"

enum {
    SLOT_BITS = 18,
    SLOT_COUNT = 1 << SLOT_BITS,
    PROBE_LIMIT = 8,
    POOL_SIZE = 96 << 20,
    COMMIT_STEP = 2 << 20, // the slots fit in the first
};

struct cached_name {
    uint64_t handle;
    struct description description;
    char text[];
};

// It starts with the slots, which hold offsets in it, and 0 where free. Pages that are never reached cost nothing.
static char *_Atomic pool;
static atomic_size_t pool_used = SLOT_COUNT * sizeof(uint32_t);

static _Atomic uint32_t *slot_of(uint64_t handle, unsigned probe)
{
    static _Atomic uint32_t none;
    _Atomic uint32_t *slots = (void *)pool;
    return slots == NULL ? &none
                         : &slots[((handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)) + probe) % SLOT_COUNT];
}

bool name_cache_find(uint64_t handle, struct description *description)
{
    uint32_t offset;
    for (unsigned probe = 0; probe < PROBE_LIMIT && (offset = *slot_of(handle, probe)) != 0; probe++) {
        const struct cached_name *cached = (const struct cached_name *)(pool + offset);
        if (cached->handle == handle) {
            *description = cached->description;
            return true;
        }
    }
    return false;
}

void name_cache_prefetch_slot(uint64_t handle)
{
    __builtin_prefetch((const void *)slot_of(handle, 0));
}

void name_cache_prefetch(uint64_t handle)
{
    uint32_t offset = *slot_of(handle, 0);
    for (size_t line = 0; offset != 0 && line < 4; line++)
        __builtin_prefetch(pool + offset + line * 64);
}

// Not static memory, since the shim is also loaded into programs that never compile.
static bool make_room(size_t size)
{
    static struct lock lock;
    static atomic_size_t committed;
    if (size <= committed)
        return true;
    if (size > POOL_SIZE || !lock_try(&lock))
        return false;
    char *pages = pool;
    // It is read at random, and small pages cost a fault each and then a miss in the TLB.
    if (pages == NULL && (pages = pages_reserve(POOL_SIZE)) != NULL)
        pages_prefer_large(pages, POOL_SIZE);
    size_t wanted = (size + COMMIT_STEP - 1) / COMMIT_STEP * COMMIT_STEP;
    if (pages != NULL && wanted > committed && pages_commit(pages, wanted)) {
        pool = pages;
        committed = wanted;
    }
    lock_release(&lock);
    return size <= committed;
}

void name_cache_add(uint64_t handle, const struct description *description)
{
    size_t size = (sizeof(struct cached_name) + description->size + sizeof(uint64_t)) & ~(sizeof(uint64_t) - 1);
    size_t offset = atomic_fetch_add(&pool_used, size);
    if (!make_room(offset + size))
        return;
    struct cached_name *cached = (struct cached_name *)(pool + offset);
    cached->handle = handle;
    cached->description = *description;
    cached->description.name.text = memcpy(cached->text, description->name.text, description->size);
    for (unsigned probe = 0; probe < PROBE_LIMIT; probe++)
        if (atomic_compare_exchange_strong(slot_of(handle, probe), &(uint32_t){0}, (uint32_t)offset))
            return;
}
