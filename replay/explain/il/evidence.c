// What a mapping says about the code that follows it.
#include "replay/explain/il/statements.h"

enum {
    // An inlinee does nearly all the work when the rest is less than one part in this many.
    SMALL_PART = 8,
};

static bool holds(const struct statements *all, uint32_t member, uint32_t step)
{
    const struct statement *statement = &all->statements.items[all->steps.items[member].statement];
    return step >= statement->first_step && step < statement->end_step;
}

// A statement's mapping may be that of any of its pieces, before or after its inlinees. So it may be the last before
// `step` unless another is certain to come between.
static bool may_be_last_before(const struct statements *all, uint32_t mapped, uint32_t step)
{
    uint32_t passed = all->steps.items[step].passed;
    while (passed > 0 && holds(all, passed, step))
        passed = all->steps.items[passed - 1].passed;
    return mapped <= step && (mapped >= passed || holds(all, mapped, passed));
}

// It follows the value from statement to statement: into the next one, and out of the inlinee that returns it.
bool statements_allow(const struct statements *all, uint32_t step, uint32_t mapped)
{
    bool follows = may_be_last_before(all, mapped, step), has_moved = false;
    for (uint32_t after = all->steps.items[step].mapped_after;; has_moved = true) {
        const struct step *at = &all->steps.items[step];
        const struct statement *statement = &all->statements.items[at->statement];
        const struct node_steps *node = &all->nodes.items[at->node];
        while (after != NONE && all->steps.items[after].statement == at->statement)
            after = all->steps.items[after].mapped_after;
        bool is_returned = at->node != 0 && statement->returns_value;
        bool is_neighbour = follows || (after != NONE && holds(all, after, mapped));
        if (all->steps.items[mapped].statement == at->statement || (is_neighbour && holds(all, step, mapped)))
            return true;
        if (!statement->is_mapped &&
            (is_returned ? statement->has_pieces && follows : is_neighbour || mapped == statement->earlier_mapped))
            return true;
        // An argument that the inlinee does not use is evaluated without a mapping.
        if (follows && !has_moved && step < statement->last_inlined_call)
            return true;
        // A statement in one piece takes its mapping with it when it moves.
        bool moves_on = statement->is_mapped ? statement->feeds_next && statement->has_pieces
                                             : statement->feeds_next || has_moved || after >= node->end_step;
        // With several returns, each is a statement of the inlinee's own.
        if (is_returned && statement->is_mapped && !statement->has_pieces && node->returns > 1)
            return false;
        follows &= !statement->is_mapped || mapped >= statement->first_step;
        if (is_returned && node->call_step == NONE)
            return true;
        if (is_returned) {
            step = node->call_step;
        } else if (moves_on && statement->end_step < node->end_step) {
            step = statement->end_step;
            after = all->steps.items[step - 1].mapped_after;
        } else {
            return false;
        }
    }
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
            if (all->trace->il.ops.items[all->steps.items[rest].op].kind != OP_MOVE)
                found = node->call_step;
    }
    return found;
}

// The JIT gives the prolog and each epilog a label of their own.
static bool is_in_epilog(const struct listing *listing, uint32_t instruction)
{
    const struct flow_block *block = &listing->blocks.items[listing->instructions.items[instruction].block];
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
    const struct step *at = &all->steps.items[step];
    uint32_t offset = all->trace->il.ops.items[at->op].offset;
    range = (struct il_range){at->node, offset, offset};
    if (step != all->mapping_steps.items[mapping])
        return (struct place){unknown, range};
    const struct work *work = &all->statements.items[at->statement].work;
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
