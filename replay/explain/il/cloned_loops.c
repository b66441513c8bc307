// The JIT may clone a loop into a fast copy without some checks, and a slow one for when the tests before it fail.
// They show as two loops, neither within the other, that are mapped to the same statements.
#include "replay/explain/analysis.h"

// Of a block. A loop is known by its head.
struct nesting {
    uint32_t entered, left; // when the walk did so; 0 for a block that it has not met
    uint32_t next_edge;
    uint32_t loop; // the innermost that holds it; for a head, the next one out. Or NONE
    bool is_head;
    // The rest are of a loop, without its inner ones.
    uint32_t mappings, shared_mappings, twin, checks;
    bool is_slow;
};

struct block_numbers {
    LIST_OF(uint32_t);
};

// Depth first, from the entry and from each handler. Returns the blocks in the order in which it entered them.
static struct block_numbers walk(const struct listing *listing, struct nesting *blocks)
{
    struct block_numbers order = {0}, path = {0};
    for (uint32_t start = 0, clock = 0; start < listing->blocks.count; start++) {
        for (uint32_t next = start; next != NONE;) {
            if (blocks[next].entered == 0) {
                blocks[next] = (struct nesting){.entered = ++clock, .loop = NONE};
                LIST_ADD(order) = next;
                LIST_ADD(path) = next;
            }
            for (next = NONE; next == NONE && path.count > 0;) {
                uint32_t block = path.items[path.count - 1];
                if (blocks[block].next_edge < listing->blocks.items[block].edge_count[FORWARD])
                    next = listing_edge(listing, block, FORWARD, blocks[block].next_edge++);
                else
                    blocks[path.items[--path.count]].left = ++clock;
            }
        }
    }
    LIST_FREE(path);
    return order;
}

static void add_ways_in(struct block_numbers *work, const struct listing *listing, const struct nesting *blocks,
                        uint32_t block, uint32_t head)
{
    for (uint32_t i = 0; i < listing->blocks.items[block].edge_count[BACKWARD]; i++) {
        uint32_t from = listing_edge(listing, block, BACKWARD, i);
        if (blocks[from].entered >= blocks[head].entered && blocks[from].left <= blocks[head].left)
            LIST_ADD(*work) = from;
    }
}

// Inner loops first: each takes the blocks below its head from which that is reached again.
static void nest_loops(const struct listing *listing, struct nesting *blocks)
{
    struct block_numbers order = walk(listing, blocks), work = {0};
    for (uint32_t i = order.count; i-- > 0;) {
        uint32_t head = order.items[i];
        add_ways_in(&work, listing, blocks, head, head);
        blocks[head].is_head = work.count > 0;
        while (work.count > 0) {
            uint32_t block = work.items[--work.count];
            while (blocks[block].loop != NONE)
                block = blocks[block].loop;
            if (block != head) {
                blocks[block].loop = head;
                add_ways_in(&work, listing, blocks, block, head);
            }
        }
    }
    LIST_FREE(order);
    LIST_FREE(work);
}

static uint32_t loop_of(const struct nesting *blocks, uint32_t block)
{
    return blocks[block].is_head ? block : blocks[block].loop;
}

static bool lies_within(const struct nesting *blocks, uint32_t loop, uint32_t outer)
{
    while (loop != NONE && loop != outer)
        loop = blocks[loop].loop;
    return loop != NONE;
}

// A statement belongs to the first loop that is mapped to it.
static void count_mappings(const struct analysis *analysis, struct nesting *blocks)
{
    const struct statements *statements = &analysis->statements;
    size_t size = (statements->steps.count + 1) * sizeof(uint32_t);
    uint32_t *owners = memset(must_allocate(size, 1), 0xff, size);
    for (uint32_t i = 0; i < analysis->listing.instructions.count; i++) {
        const struct machine_instruction *it = &analysis->listing.instructions.items[i];
        uint32_t mapping = statements->mappings.items[i], loop = loop_of(blocks, it->block);
        if (mapping == NONE || loop == NONE || analysis->trace.mappings.items[mapping].native_offset != it->offset)
            continue;
        uint32_t *owner = &owners[statements->mapping_steps.items[mapping]];
        *owner = *owner == NONE ? loop : *owner;
        bool is_shared = !lies_within(blocks, loop, *owner) && !lies_within(blocks, *owner, loop);
        blocks[loop].mappings += is_shared || *owner == loop;
        blocks[loop].shared_mappings += is_shared;
        blocks[loop].twin = is_shared ? *owner : blocks[loop].twin;
    }
    free(owners);
}

void analysis_mark_slow_copies(struct analysis *analysis)
{
    const struct listing *listing = &analysis->listing;
    bool has_site_in_loop = false;
    LIST_EACH (site, analysis->sites)
        has_site_in_loop |= site->in_loop;
    if (!has_site_in_loop)
        return;
    struct nesting *blocks = must_allocate(listing->blocks.count, sizeof *blocks);
    nest_loops(listing, blocks);
    count_mappings(analysis, blocks);
    LIST_EACH (site, analysis->sites) {
        uint32_t loop = loop_of(blocks, listing->instructions.items[site->instruction].block);
        if (loop != NONE)
            blocks[loop].checks += site->kind == SITE_RANGE_CHECK;
    }
    // The slow one comes later, unless the earlier is as much its copy and has more checks.
    for (struct nesting *loop = blocks; loop < blocks + listing->blocks.count; loop++) {
        struct nesting *twin = &blocks[loop->twin];
        if (2 * loop->shared_mappings > loop->mappings)
            (2 * loop->shared_mappings > twin->mappings && twin->checks > loop->checks ? twin : loop)->is_slow = true;
    }
    LIST_EACH (site, analysis->sites) {
        uint32_t loop = loop_of(blocks, listing->instructions.items[site->instruction].block);
        site->in_slow_copy = loop != NONE && blocks[loop].is_slow;
    }
    free(blocks);
}
