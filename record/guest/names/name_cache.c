#include "record/guest/names/speller.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    SLOT_BITS = 17,
    SLOT_COUNT = 1 << SLOT_BITS,
    PROBE_LIMIT = 8,
    POOL_SIZE = 32 << 20,
};

struct cached_name {
    uint64_t method;
    struct name_parts parts;
    char text[];
};

// Offsets in the pool, and 0 where free. Pages of either that are never reached cost nothing.
static _Atomic uint32_t slots[SLOT_COUNT];
static char *pool;
static atomic_size_t pool_used = sizeof(struct cached_name);

static _Atomic uint32_t *slot_of(uint64_t method, unsigned probe)
{
    return &slots[((method * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)) + probe) % SLOT_COUNT];
}

bool name_cache_find(uint64_t method, struct method_name *name)
{
    uint32_t offset;
    for (unsigned probe = 0; probe < PROBE_LIMIT && (offset = *slot_of(method, probe)) != 0; probe++) {
        const struct cached_name *cached = (const struct cached_name *)(pool + offset);
        if (cached->method == method) {
            *name = (struct method_name){cached->text, cached->parts};
            return true;
        }
    }
    return false;
}

// Not static memory, since the shim is also loaded into programs that never compile.
static void allocate_pool(void)
{
    pool = malloc(POOL_SIZE);
}

void name_cache_add(uint64_t method, const struct method_name *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, allocate_pool);
    size_t size = (sizeof(struct cached_name) + name->parts.length + sizeof(uint64_t)) & ~(sizeof(uint64_t) - 1);
    size_t offset = atomic_fetch_add(&pool_used, size);
    if (pool == NULL || offset + size > POOL_SIZE)
        return;
    struct cached_name *cached = (struct cached_name *)(pool + offset);
    cached->method = method;
    cached->parts = name->parts;
    memcpy(cached->text, name->text, name->parts.length + 1);
    for (unsigned probe = 0; probe < PROBE_LIMIT; probe++)
        if (atomic_compare_exchange_strong(slot_of(method, probe), &(uint32_t){0}, (uint32_t)offset))
            return;
}
