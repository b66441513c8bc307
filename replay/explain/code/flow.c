// How control passes between a listing's blocks.
#include "replay/explain/code/listing.h"

static uint32_t block_of_label(const struct listing *listing, uint32_t label)
{
    return label < listing->label_blocks.count ? listing->label_blocks.items[label] : NONE;
}

uint32_t listing_target(const struct listing *listing, const struct machine_instruction *instruction)
{
    bool jumps = instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP;
    return jumps ? block_of_label(listing, instruction->label) : NONE;
}

static enum flow ending(const struct listing *listing, const struct flow_block *block)
{
    return block->end > block->first ? listing->instructions.items[block->end - 1].flow : FLOW_NEXT;
}

static void add_edge(struct listing *listing, struct flow_block *from, uint32_t to)
{
    if (to >= listing->blocks.count)
        return;
    LIST_ADD(listing->edges) = to;
    from->edge_count[FORWARD]++;
    listing->blocks.items[to].edge_count[BACKWARD]++;
}

// A switch may go to the cases of any table.
static void add_edges(struct listing *listing)
{
    listing->edges.count = 0;
    LIST_EACH (block, listing->blocks) {
        enum flow flow = ending(listing, block);
        block->first_edge[FORWARD] = listing->edges.count;
        if (flow <= FLOW_BRANCH)
            add_edge(listing, block, (uint32_t)(block - listing->blocks.items) + 1);
        if (flow == FLOW_BRANCH || flow == FLOW_JUMP)
            add_edge(listing, block, listing_target(listing, &listing->instructions.items[block->end - 1]));
        for (uint32_t i = 0; flow == FLOW_SWITCH && i < listing->case_labels.count; i++)
            add_edge(listing, block, block_of_label(listing, listing->case_labels.items[i]));
    }
    uint32_t end = listing->edges.count;
    LIST_EACH (block, listing->blocks)
        block->first_edge[BACKWARD] = end += block->edge_count[BACKWARD];
    LIST_RESIZE(listing->edges, end);
    for (uint32_t from = 0; from < listing->blocks.count; from++) {
        for (uint32_t i = 0; i < listing->blocks.items[from].edge_count[FORWARD]; i++) {
            struct flow_block *to = &listing->blocks.items[listing_edge(listing, from, FORWARD, i)];
            listing->edges.items[--to->first_edge[BACKWARD]] = from;
        }
    }
}

// A loop does not count, even if only a throw leaves it: that may be a server's whole life.
static void find_throwing(struct listing *listing, uint32_t *work, uint32_t *ways_out)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < listing->blocks.count; i++) {
        ways_out[i] = listing->blocks.items[i].edge_count[FORWARD];
        if (ending(listing, &listing->blocks.items[i]) == FLOW_TRAP)
            work[count++] = i;
    }
    while (count > 0) {
        uint32_t block = work[--count];
        listing->blocks.items[block].only_throws = true;
        for (uint32_t i = 0; i < listing->blocks.items[block].edge_count[BACKWARD]; i++)
            if (--ways_out[listing_edge(listing, block, BACKWARD, i)] == 0)
                work[count++] = listing_edge(listing, block, BACKWARD, i);
    }
}

// Depth first. Appends to `finished` each block that it reaches for the first time, when it has done with it.
static uint32_t *walk(const struct listing *listing, uint32_t start, enum direction direction, uint32_t *visits,
                      uint32_t *stack, uint32_t *finished)
{
    uint32_t depth = 0;
    if (visits[start] == 0)
        visits[stack[depth++] = start] = 1;
    while (depth > 0) {
        uint32_t block = stack[depth - 1];
        if (visits[block] > listing->blocks.items[block].edge_count[direction]) {
            *finished++ = stack[--depth];
            continue;
        }
        uint32_t next = listing_edge(listing, block, direction, visits[block]++ - 1);
        if (visits[next] == 0)
            visits[stack[depth++] = next] = 1;
    }
    return finished;
}

// Kosaraju's strongly connected components.
static void find_loops(struct listing *listing, uint32_t *scratch)
{
    size_t count = listing->blocks.count;
    uint32_t *visits = memset(scratch, 0, count * sizeof *scratch);
    LIST_RESIZE(listing->postorder, listing->blocks.count);
    uint32_t *stack = visits + count, *component = stack + count, *order = listing->postorder.items, *end = order;
    for (uint32_t block = 0; block < count; block++)
        end = walk(listing, block, FORWARD, visits, stack, end);
    memset(visits, 0, count * sizeof *visits);
    while (end > order) {
        ptrdiff_t size = walk(listing, *--end, BACKWARD, visits, stack, component) - component;
        for (ptrdiff_t i = 0; size > 1 && i < size; i++)
            listing->blocks.items[component[i]].in_loop = true;
    }
    LIST_EACH (instruction, listing->instructions)
        listing->blocks.items[instruction->block].in_loop |= listing_target(listing, instruction) == instruction->block;
}

void listing_connect(struct listing *listing)
{
    add_edges(listing);
    uint32_t *scratch = must_allocate(3 * (size_t)listing->blocks.count + 2, sizeof *scratch);
    find_throwing(listing, scratch, scratch + listing->blocks.count);
    find_loops(listing, scratch + 1);
    free(scratch);
}
