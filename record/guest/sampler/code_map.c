#include <stdatomic.h>
#include <stdlib.h>

#include "record/guest/sampler/parts.h"
#include "shared/base/hash.h"

// The bodies are in a radix tree that only grows, so the signal handler reads it with no lock.
// No two bodies share a granule, since each is aligned and has a header before it.
enum {
    GRANULE_BITS = 3,
    LEAF_BITS = 16,
    BRANCH_BITS = 32,
    GRANULES_PER_LEAF = 1 << (LEAF_BITS - GRANULE_BITS),
    LEAVES_PER_BRANCH = 1 << (BRANCH_BITS - LEAF_BITS),
    BRANCH_COUNT = 1 << (ADDRESS_BITS - BRANCH_BITS),
};

struct leaf {
    const struct body *_Atomic bodies[GRANULES_PER_LEAF];
};

struct branch {
    struct leaf *_Atomic leaves[LEAVES_PER_BRANCH];
};

struct trunk {
    struct branch *_Atomic branches[BRANCH_COUNT];
};

static struct trunk *_Atomic trunk;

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

bool code_add_body(const struct compile_facts *facts)
{
    // It is never freed, since a handler may have it.
    struct body *body = malloc(sizeof *body + facts->functions.size);
    if (body == NULL)
        return false;
    *body = (struct body){facts->code_address,
                          facts->method,
                          facts->code_size,
                          facts->compile_number,
                          facts->is_stub ? 0 : (uint32_t)hash_64(facts->assembly, strlen(facts->assembly)),
                          (uint32_t)facts->functions.size,
                          facts->wanted};
    if (facts->functions.size > 0)
        memcpy(body->functions, facts->functions.bytes, facts->functions.size);
    // NOLINTBEGIN(clang-analyzer-unix.Malloc)
    for (uintptr_t granule = body->address >> GRANULE_BITS; granule << GRANULE_BITS < body->address + body->size;
         granule++) {
        struct leaf *leaf = make_leaf(granule << GRANULE_BITS);
        if (leaf == NULL)
            return false;
        atomic_store_explicit(&leaf->bodies[granule % GRANULES_PER_LEAF], body, memory_order_release);
    }
    return true;
    // NOLINTEND(clang-analyzer-unix.Malloc)
}

const struct body *code_body_at(uintptr_t address)
{
    struct branch *branch =
        trunk != NULL && address >> ADDRESS_BITS == 0 ? trunk->branches[address >> BRANCH_BITS] : NULL;
    struct leaf *leaf = branch != NULL ? branch->leaves[(address >> LEAF_BITS) % LEAVES_PER_BRANCH] : NULL;
    return leaf != NULL ? leaf->bodies[(address >> GRANULE_BITS) % GRANULES_PER_LEAF] : NULL;
}
