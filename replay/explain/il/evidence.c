// What a mapping says about the code that follows it.
#include "replay/explain/il/statements.h"

enum {
    // An inlinee does nearly all the work when the rest is less than one part in this many.
    SMALL_PART = 8,
};

// The step of a carrier whose value may go anywhere.
#define ANYWHERE (NONE - 1)

// A statement that holds a value on its way: into the next one, or out of the inlinee that returns it.
struct carrier {
    uint32_t step;  // NONE when the value goes no further
    uint32_t after; // the next step with a mapping, outside the statement
    bool has_moved;
};

static bool holds(const struct statements *all, uint32_t member, uint32_t step)
{
    return step >= step_statement(all, member)->first_step && step < step_statement(all, member)->end_step;
}

// A statement's mapping may be that of any of its pieces, before or after its inlinees. So it may be the last before
// `step` unless this one, which is certain to run, comes between.
static uint32_t passed_before(const struct statements *all, uint32_t step)
{
    uint32_t passed = all->steps.items[step].passed;
    while (passed > 0 && holds(all, passed, step))
        passed = all->steps.items[passed - 1].passed;
    return passed;
}

static struct carrier carrier_at(const struct statements *all, uint32_t step, uint32_t after, bool has_moved)
{
    while (after != NONE && step_statement(all, after) == step_statement(all, step))
        after = all->steps.items[after].mapped_after;
    return (struct carrier){step, after, has_moved};
}

static bool is_returned(const struct statements *all, uint32_t step)
{
    return all->steps.items[step].node != 0 && step_statement(all, step)->returns_value;
}

static struct carrier next_carrier(const struct statements *all, struct carrier it)
{
    const struct statement *statement = step_statement(all, it.step);
    const struct node_steps *node = &all->nodes.items[all->steps.items[it.step].node];
    if (is_returned(all, it.step)) {
        // With several returns, each is a statement of the inlinee's own.
        if (statement->is_mapped && !statement->has_pieces && node->returns > 1)
            return (struct carrier){.step = NONE};
        return node->call_step != NONE ? carrier_at(all, node->call_step, it.after, true)
                                       : (struct carrier){.step = ANYWHERE};
    }
    // A statement in one piece takes its mapping with it when it moves.
    bool moves_on = statement->is_mapped ? statement->feeds_next && statement->has_pieces
                                         : statement->feeds_next || it.has_moved || it.after >= node->end_step;
    if (!moves_on || statement->end_step >= node->end_step)
        return (struct carrier){.step = NONE};
    return carrier_at(all, statement->end_step, all->steps.items[statement->end_step - 1].mapped_after, true);
}

bool statements_allow(const struct statements *all, uint32_t step, uint32_t mapped)
{
    uint32_t passed = passed_before(all, step);
    bool follows = mapped <= step && (mapped >= passed || holds(all, mapped, passed));
    struct carrier it = carrier_at(all, step, all->steps.items[step].mapped_after, false);
    for (; it.step < ANYWHERE; it = next_carrier(all, it)) {
        const struct statement *statement = step_statement(all, it.step);
        bool is_neighbour = follows || (it.after != NONE && holds(all, it.after, mapped));
        if (step_statement(all, mapped) == statement || (is_neighbour && holds(all, it.step, mapped)))
            return true;
        if (!statement->is_mapped && (is_returned(all, it.step) ? statement->has_pieces && follows
                                                                : is_neighbour || mapped == statement->earlier_mapped))
            return true;
        // An argument that the inlinee does not use is evaluated without a mapping.
        if (follows && !it.has_moved && it.step < statement->last_inlined_call)
            return true;
        follows &= !statement->is_mapped || mapped >= statement->first_step;
    }
    return it.step == ANYWHERE;
}

static void include_statement(const struct statements *all, struct step_range *range, uint32_t step)
{
    if (step == NONE)
        return;
    range->first = MIN(range->first, step_statement(all, step)->first_step);
    range->end = MAX(range->end, step_statement(all, step)->end_step);
}

struct step_range statements_reach(const struct statements *all, uint32_t step)
{
    uint32_t passed = passed_before(all, step);
    while (passed != NONE && all->steps.items[passed].node != 0)
        passed = all->nodes.items[all->steps.items[passed].node].call_step;
    struct step_range range = {passed != NONE ? step_statement(all, passed)->first_step : 0, step};
    struct carrier it = carrier_at(all, step, all->steps.items[step].mapped_after, false);
    for (; it.step < ANYWHERE; it = next_carrier(all, it)) {
        include_statement(all, &range, it.step);
        include_statement(all, &range, it.after);
        include_statement(all, &range, step_statement(all, it.step)->earlier_mapped);
    }
    return it.step == ANYWHERE ? (struct step_range){0, NONE} : range;
}

struct il_range statements_range_in_parent(const struct statements *all, struct il_range range)
{
    uint32_t op = trace_call_op(all->trace, range.frame);
    uint32_t offset = op != NONE ? all->trace->il.ops.items[op].offset : NO_OFFSET;
    return (struct il_range){all->trace->nodes.items[range.frame].parent, offset, offset};
}

// When an inlinee's caller is itself inlined, the rest of its statement may have no mapping. It then follows the
// inlinee's last one. Returns the call of the outermost such statement, or else `step`.
static uint32_t step_that_may_go_on(const struct statements *all, uint32_t mapping)
{
    uint32_t step = all->mapping_steps.items[mapping], found = step;
    uint32_t next = mapping + 1 < all->mapping_steps.count ? all->mapping_steps.items[mapping + 1] : NONE;
    for (const struct node_steps *node = &all->nodes.items[all->steps.items[step].node];
         node->depth > 1 && node->call_step != NONE && all->steps.items[step].mapped_after >= node->end_step;
         node = &all->nodes.items[all->steps.items[node->call_step].node]) {
        const struct step *call = &all->steps.items[node->call_step];
        uint32_t end = all->statements.items[call->statement].end_step;
        if (next != NONE && all->steps.items[next].statement == call->statement)
            break;
        for (uint32_t rest = node->end_step; rest < end && rest < all->steps.items[step].mapped_after; rest++)
            if (step_op(all, rest)->kind != OP_MOVE)
                found = node->call_step;
    }
    return found;
}

// The JIT gives the prolog and each epilog a label of their own.
static bool is_in_epilog(const struct listing *listing, uint32_t instruction)
{
    const struct flow_block *block = listing_block_of(listing, instruction);
    enum flow flow = listing->instructions.items[block->end - 1].flow;
    return flow == FLOW_RETURN || (flow == FLOW_TAIL_CALL && instruction < block->end - 1);
}

struct place statements_anywhere(const struct statements *all)
{
    return (struct place){{all->nodes.count == 1 ? 0 : NO_FRAME, NO_OFFSET, NO_OFFSET}, {0, NO_OFFSET, NO_OFFSET}};
}

static struct place place_of(const struct statements *all, uint32_t instruction, bool roughly)
{
    static const struct il_range unknown = {NO_FRAME, NO_OFFSET, NO_OFFSET};
    struct il_range range = {0, NO_OFFSET, NO_OFFSET};
    uint32_t mapping = all->mappings.items[instruction];
    if (is_in_epilog(all->listing, instruction) || all->listing->instructions.items[instruction].block == 0)
        return (struct place){range, range};
    if (mapping == NONE)
        return statements_anywhere(all);
    uint32_t step = step_that_may_go_on(all, mapping);
    range = (struct il_range){all->steps.items[step].node, step_op(all, step)->offset, step_op(all, step)->offset};
    if (step != all->mapping_steps.items[mapping])
        return (struct place){unknown, range};
    const struct work *work = &step_statement(all, step)->work;
    while (work->inlinees > 0) {
        const struct work *largest = &all->nodes.items[work->largest].returned;
        uint32_t rest = work->total - largest->total;
        if (roughly ? rest * SMALL_PART > work->total : rest > 0)
            return (struct place){unknown, range};
        range = (struct il_range){work->largest, largest->first_offset, largest->last_offset};
        work = largest;
    }
    return (struct place){range, range};
}

struct place statements_place(const struct statements *all, uint32_t instruction)
{
    return place_of(all, instruction, false);
}

uint32_t statements_worker(const struct statements *all, uint32_t instruction)
{
    return place_of(all, instruction, true).within.frame;
}
