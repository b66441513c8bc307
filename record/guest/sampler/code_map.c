#include <stdatomic.h>
#include <stdlib.h>

#include "record/guest/names/mappings.h"
#include "record/guest/sampler/parts.h"
#include "shared/base/path.h"

// The bodies are in a radix tree that only grows, so the signal handler reads it with no lock.
// No two bodies share a granule, since each is aligned and has a header before it.
enum {
    GRANULE_BITS = 3,
    LEAF_BITS = 16,
    BRANCH_BITS = 32,
    ADDRESS_BITS = 48,
    GRANULES_PER_LEAF = 1 << (LEAF_BITS - GRANULE_BITS),
    LEAVES_PER_BRANCH = 1 << (BRANCH_BITS - LEAF_BITS),
    BRANCH_COUNT = 1 << (ADDRESS_BITS - BRANCH_BITS),
    DEFERRED_LIMIT = 1 << 13,
};

struct leaf {
    _Atomic uint64_t bodies[GRANULES_PER_LEAF]; // the compile number, above the low half of the address
};

struct branch {
    struct leaf *_Atomic leaves[LEAVES_PER_BRANCH];
};

struct code_range {
    uintptr_t start;
    uintptr_t end;
    enum code_kind kind;
};

struct trunk {
    struct branch *_Atomic branches[BRANCH_COUNT];
};

static struct trunk *_Atomic trunk;

static _Atomic uintptr_t deferred[DEFERRED_LIMIT];
static atomic_size_t deferred_count;
static size_t classified_count;

static struct code_range *ranges;
static size_t range_count;
static size_t range_capacity;

static struct leaf *make_leaf(uintptr_t address)
{
    if (trunk == NULL)
        trunk = calloc(1, sizeof(struct trunk));
    if (trunk == NULL || address >> ADDRESS_BITS != 0)
        return NULL;
    struct branch *branch = trunk->branches[address >> BRANCH_BITS];
    if (branch == NULL)
        trunk->branches[address >> BRANCH_BITS] = branch = calloc(1, sizeof *branch);
    if (branch == NULL)
        return NULL;
    struct leaf *_Atomic *link = &branch->leaves[(address >> LEAF_BITS) % LEAVES_PER_BRANCH];
    if (*link == NULL)
        *link = calloc(1, sizeof(struct leaf));
    return *link;
}

bool code_add_body(uint32_t compile_number, uintptr_t address, uint32_t size)
{
    for (uintptr_t granule = address >> GRANULE_BITS; granule << GRANULE_BITS < address + size; granule++) {
        struct leaf *leaf = make_leaf(granule << GRANULE_BITS);
        if (leaf == NULL)
            return false;
        atomic_store_explicit(&leaf->bodies[granule % GRANULES_PER_LEAF],
                              (uint64_t)compile_number << 32 | (uint32_t)address, memory_order_release);
    }
    return true;
}

struct code_place code_place_of(uintptr_t address)
{
    struct branch *branch =
        trunk != NULL && address >> ADDRESS_BITS == 0 ? trunk->branches[address >> BRANCH_BITS] : NULL;
    struct leaf *leaf = branch != NULL ? branch->leaves[(address >> LEAF_BITS) % LEAVES_PER_BRANCH] : NULL;
    uint64_t body = leaf != NULL ? leaf->bodies[(address >> GRANULE_BITS) % GRANULES_PER_LEAF] : 0;
    return (struct code_place){(uint32_t)(body >> 32), (uint32_t)address - (uint32_t)body};
}

void code_defer(uintptr_t address)
{
    deferred[deferred_count++ % DEFERRED_LIMIT] = address;
}

static enum code_kind kind_of(const struct mapping *mapping, const struct sampler_settings *settings)
{
    const char *file = path_file_name(mapping->path);
    if (strstr(file, ".dll") != NULL || strstr(file, ".exe") != NULL)
        return CODE_PRECOMPILED;
    if (mapping->start <= settings->jit_code && settings->jit_code < mapping->end)
        return CODE_JIT;
    // Its stubs are in anonymous memory, which is mapped twice unless write-xor-execute is off.
    bool is_runtime = (mapping->start <= settings->runtime_code && settings->runtime_code < mapping->end) ||
                      strstr(file, "libclrgc") != NULL || strstr(file, "doublemapper") != NULL || file[0] == '\0';
    return is_runtime ? CODE_RUNTIME : CODE_LIBRARY;
}

static bool add_range(const struct mapping *mapping, void *settings)
{
    if (!mapping->executable)
        return true;
    if (range_count == range_capacity) {
        struct code_range *grown = reallocarray(ranges, 2 * range_capacity + 64, sizeof *ranges);
        if (grown == NULL)
            return false;
        ranges = grown;
        range_capacity = 2 * range_capacity + 64;
    }
    ranges[range_count++] = (struct code_range){mapping->start, mapping->end, kind_of(mapping, settings)};
    return true;
}

static const struct code_range *range_at(uintptr_t address)
{
    for (size_t i = 0; i < range_count; i++)
        if (ranges[i].start <= address && address < ranges[i].end)
            return &ranges[i];
    return NULL;
}

void code_count_deferred(const struct sampler_settings *settings, uint64_t counts[CODE_KIND_COUNT])
{
    bool ranges_are_fresh = false;
    for (size_t end = deferred_count; classified_count != end; classified_count++) {
        uintptr_t address = atomic_exchange(&deferred[classified_count % DEFERRED_LIMIT], 0);
        if (address != 0 && range_at(address) == NULL && !ranges_are_fresh) {
            range_count = 0;
            mappings_visit(add_range, (void *)settings);
            ranges_are_fresh = true;
        }
        const struct code_range *range = range_at(address);
        counts[range != NULL ? range->kind : CODE_LIBRARY]++;
    }
}
