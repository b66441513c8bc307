#include "replay/explain/paths/blocks.h"

#include "shared/interface/rows.h"

static void add_edge(struct il_blocks *blocks, uint32_t from_step, uint32_t to_step, bool is_taken)
{
    if (to_step >= blocks->of_steps.count)
        return;
    struct il_block *from = il_block_of(blocks, from_step), *to = il_block_of(blocks, to_step);
    LIST_ADD(blocks->edges) = (struct il_edge){{blocks->of_steps.items[to_step], blocks->of_steps.items[from_step]},
                                               {from->first_edge[FORWARD], to->first_edge[BACKWARD]},
                                               is_taken};
    from->first_edge[FORWARD] = to->first_edge[BACKWARD] = blocks->edges.count - 1;
}

// The step that follows a call and all that was inlined at it.
static uint32_t step_after_call(const struct statements *statements, uint32_t call)
{
    uint32_t step = call + 1;
    while (step < statements->steps.count &&
           statements->nodes.items[statements->steps.items[step].node].call_step == call)
        step = statements->nodes.items[statements->steps.items[step].node].end_step;
    return step;
}

static void add_handler(struct il_blocks *blocks, const struct statements *statements, uint32_t node,
                        const struct row *clause, const char *start)
{
    struct il_handler handler = {
        statements_step_at(statements, node, (uint32_t)row_number(clause, "clause.try_offset")),
        statements_step_at(statements, node, (uint32_t)row_number(clause, start)),
        row_is(clause, "clause.flags", "FINALLY")};
    if (handler.try_step < statements->steps.count - 1 && handler.step != NONE)
        LIST_ADD(blocks->handlers) = handler;
}

static void find_handlers(struct il_blocks *blocks, const struct statements *statements, const struct handles *handles)
{
    struct packet clauses = packet_named(handles->layout, handles->context, "getEHinfo");
    for (uint32_t i = 0; i < clauses.map.count; i++) {
        struct row key = packet_key(&clauses, i), clause = packet_value(&clauses, i);
        uint64_t method = row_number(&key, "method");
        for (uint32_t node = 0; node < statements->nodes.count; node++) {
            if (statements->trace->nodes.items[node].method != method)
                continue;
            add_handler(blocks, statements, node, &clause, "clause.handler_offset");
            if (row_is(&clause, "clause.flags", "FILTER"))
                add_handler(blocks, statements, node, &clause, "clause.class_or_filter");
        }
    }
}

static void cut(struct il_blocks *blocks, const struct values *values)
{
    const struct statements *statements = values->statements;
    uint32_t *starts = LIST_RESIZE(blocks->of_steps, statements->steps.count);
    for (uint32_t step = 0; step < statements->steps.count; step++)
        starts[step] = step == 0 || values->all.items[step - 1].action >= DOES_BRANCH ||
                       values->all.items[step - 1].node != values->all.items[step].node;
    LIST_EACH (jump, values->jumps)
        starts[jump->to] = true;
    LIST_EACH (handler, blocks->handlers)
        starts[handler->try_step + 1] = starts[handler->step] = true;
    for (uint32_t step = 0; step < statements->steps.count; step++) {
        if (starts[step])
            LIST_ADD(blocks->all) = (struct il_block){step, step, {NONE, NONE}, NONE, NONE, .arm = NONE, NONE};
        struct il_block *block = &blocks->all.items[starts[step] = blocks->all.count - 1];
        const struct value *value = &values->all.items[step];
        block->end++;
        block->is_dead |= step_op(statements, step)->kind >= OP_CALL && value->site == NULL;
        block->throws |= value->action == DOES_THROW;
        block->works |= value->action >= DOES_LOAD_ELEMENT && value->action <= DOES_STORE &&
                        value_origin(values, value_operand(values, value, 0), DOES_ADDRESS_VARIABLE) == NULL;
    }
}

static void connect(struct il_blocks *blocks, const struct values *values)
{
    const struct statements *statements = values->statements;
    LIST_EACH (jump, values->jumps)
        add_edge(blocks, jump->from, jump->to, true);
    LIST_EACH (block, blocks->all) {
        const struct value *last = &values->all.items[block->end - 1];
        uint32_t call = statements->nodes.items[last->node].call_step;
        if (last->action == DOES_RETURN && call != NONE)
            add_edge(blocks, block->first, step_after_call(statements, call), false);
        else if (last->action <= DOES_BRANCH && !last->is_inlined)
            add_edge(blocks, block->first, block->end, false);
    }
    for (uint32_t node = 1; node < statements->nodes.count; node++) {
        uint32_t call = statements->nodes.items[node].call_step;
        add_edge(blocks, call != NONE ? call : 0, statements->nodes.items[node].first_step, false);
    }
    LIST_EACH (handler, blocks->handlers) {
        add_edge(blocks, handler->try_step, handler->step, false);
        il_block_of(blocks, handler->step)->is_finally = handler->is_finally;
        il_block_of(blocks, handler->step)->is_catch = !handler->is_finally;
    }
}

// Appends to `order` each block that it reaches for the first time, when it has done with it.
static void walk(struct il_blocks *blocks, uint32_t start)
{
    blocks->stack.count = 0;
    LIST_ADD(blocks->stack) = start;
    // On the way, a block's order is the edge to try next, and its dominator marks it as seen.
    blocks->all.items[start].order = blocks->all.items[start].first_edge[FORWARD];
    blocks->all.items[start].dominator = start;
    while (blocks->stack.count > 0) {
        uint32_t at = blocks->stack.items[blocks->stack.count - 1];
        const struct il_edge *edge = il_edge_at(blocks, blocks->all.items[at].order);
        if (edge == NULL) {
            LIST_ADD(blocks->order) = at;
            blocks->stack.count--;
            continue;
        }
        blocks->all.items[at].order = edge->next[FORWARD];
        struct il_block *next = &blocks->all.items[edge->ends[FORWARD]];
        if (next->dominator == NONE) {
            next->dominator = at;
            next->order = next->first_edge[FORWARD];
            LIST_ADD(blocks->stack) = edge->ends[FORWARD];
        }
    }
}

static uint32_t common_dominator(const struct il_block *all, uint32_t left, uint32_t right)
{
    while (left != right) {
        uint32_t *later = all[left].order > all[right].order ? &left : &right;
        *later = all[*later].dominator;
    }
    return left;
}

// After Cooper, Harvey and Kennedy. The walk's own tree is the first guess.
static void find_dominators(struct il_blocks *blocks)
{
    struct il_block *all = blocks->all.items;
    walk(blocks, 0);
    uint32_t *order = blocks->order.items, count = blocks->order.count;
    for (uint32_t i = 0; i < count; i++)
        all[order[i]].order = count - 1 - i;
    for (uint32_t i = 0; i < blocks->all.count; i++)
        if (all[i].order != NONE)
            order[all[i].order] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 1; i < count; i++) {
            struct il_block *block = &all[order[i]];
            // The edges come from the last block to the first, so a chain of them that meet here is climbed once.
            uint32_t found = NONE;
            EACH_EDGE (edge, blocks, block, BACKWARD) {
                uint32_t from = edge->ends[BACKWARD];
                if (all[from].order != NONE)
                    found = found != NONE ? common_dominator(all, found, from) : from;
            }
            changed |= block->dominator != found;
            block->dominator = found;
        }
    }
    all->dominator = NONE;
}

static void find_arms(struct il_blocks *blocks, const struct values *values)
{
    for (uint32_t i = 1; i < blocks->order.count; i++) {
        struct il_block *block = &blocks->all.items[blocks->order.items[i]];
        const struct il_block *dominator = &blocks->all.items[block->dominator];
        bool follows_branches = true;
        EACH_EDGE (edge, blocks, block, BACKWARD)
            follows_branches &=
                values->all.items[blocks->all.items[edge->ends[BACKWARD]].end - 1].action == DOES_BRANCH;
        block->arm = follows_branches ? blocks->order.items[i] : dominator->arm;
        block->is_catch |= dominator->is_catch;
    }
}

void il_blocks_build(struct il_blocks *blocks, const struct values *values, const struct handles *handles)
{
    blocks->all.count = blocks->edges.count = blocks->handlers.count = blocks->order.count = 0;
    find_handlers(blocks, values->statements, handles);
    cut(blocks, values);
    connect(blocks, values);
    find_dominators(blocks);
    find_arms(blocks, values);
}

void il_blocks_spread_throws(struct il_blocks *blocks)
{
    for (uint32_t i = blocks->order.count; i-- > 0;) {
        struct il_block *block = &blocks->all.items[blocks->order.items[i]];
        bool all_throw = block->first_edge[FORWARD] != NONE;
        EACH_EDGE (edge, blocks, block, FORWARD)
            all_throw &= blocks->all.items[edge->ends[FORWARD]].throws;
        block->throws |= all_throw || (block->has_trap && !block->goes_on);
        if (block->arm != NONE)
            blocks->all.items[block->arm].may_not_return |= block->may_not_return;
    }
}
