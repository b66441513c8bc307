#include "replay/explain/il/statements.h"

#define UNSET (NONE - 1)

static const struct il_body *body_of(const struct statements *all, uint32_t node)
{
    return &all->trace->il.bodies.items[all->trace->nodes.items[node].body];
}

static uint32_t slot_of_site(const struct statements *all, uint32_t site)
{
    const struct il_site *at = &all->trace->sites.items[site];
    uint32_t index = at->node != NONE ? at->op - body_of(all, at->node)->first_op : NONE;
    return index != NONE && index < body_of(all, at->node)->op_count ? all->nodes.items[at->node].first_slot + index
                                                                     : NONE;
}

uint32_t statements_step_of_site(const struct statements *all, uint32_t site)
{
    uint32_t slot = slot_of_site(all, site);
    return slot != NONE ? all->slots.items[slot] : NONE;
}

uint32_t statements_step_at(const struct statements *all, uint32_t node, uint32_t offset)
{
    uint32_t index = il_body_op_at(&all->trace->il, body_of(all, node), offset);
    return index < body_of(all, node)->op_count ? all->slots.items[all->nodes.items[node].first_slot + index] : NONE;
}

// Children are listed in the order of their calls.
static void link_nodes(struct statements *all)
{
    uint32_t slots = 0;
    LIST_RESIZE(all->nodes, all->trace->nodes.count);
    for (uint32_t node = 0; node < all->nodes.count; node++) {
        all->nodes.items[node] = (struct node_steps){slots, NONE, .first_child = NONE, .next_sibling = NONE};
        slots += body_of(all, node)->op_count;
    }
    for (uint32_t node = all->nodes.count; node-- > 1;) {
        uint32_t *link = &all->nodes.items[all->trace->nodes.items[node].parent].first_child;
        while (*link != NONE && trace_call_op(all->trace, *link) < trace_call_op(all->trace, node))
            link = &all->nodes.items[*link].next_sibling;
        all->nodes.items[node].next_sibling = *link;
        *link = node;
    }
    LIST_RESIZE(all->slots, slots);
    LIST_RESIZE(all->is_void_call, slots);
    memset(all->is_void_call.items, 0, slots);
    for (uint32_t site = 0; site < all->trace->sites.count; site++)
        if (slot_of_site(all, site) != NONE && trace_op(all->trace, site)->kind == OP_CALL)
            all->is_void_call.items[slot_of_site(all, site)] = all->trace->sites.items[site].call.returns_void;
}

static void write_out(struct statements *all, uint32_t node, uint32_t depth, uint32_t *frames)
{
    const struct il_body *body = body_of(all, node);
    struct node_steps *steps = &all->nodes.items[node];
    steps->frame = (*frames)++;
    steps->depth = depth;
    steps->first_step = all->steps.count;
    uint32_t child = steps->first_child, statement = NONE;
    for (uint32_t i = 0; i < body->op_count; i++) {
        const struct op *op = &all->trace->il.ops.items[body->first_op + i];
        uint32_t step = all->slots.items[steps->first_slot + i] = all->steps.count;
        if (statement == NONE) {
            statement = all->statements.count;
            LIST_ADD(all->statements) = (struct statement){step, .work.first_offset = op->offset};
        }
        LIST_ADD(all->steps) = (struct step){node, body->first_op + i, statement, NONE, NONE, NONE};
        bool is_inlined = false;
        for (; child != NONE && trace_call_op(all->trace, child) == body->first_op + i;
             child = all->nodes.items[child].next_sibling) {
            is_inlined = true;
            all->nodes.items[child].call_step = step;
            write_out(all, child, depth + 1, frames);
        }
        struct statement *current = &all->statements.items[statement];
        current->has_pieces |= op->kind >= OP_CALL_POINTER;
        current->end_step = all->steps.count;
        current->last_inlined_call = is_inlined ? step : current->last_inlined_call;
        current->returns_value = op->returns && step > current->first_step;
        current->work.last_offset = op->offset;
        current->work.total = current->work.own += op->kind != OP_MOVE && !is_inlined;
        if (op->ends_statement || all->is_void_call.items[steps->first_slot + i])
            statement = NONE;
    }
    for (; child != NONE; child = all->nodes.items[child].next_sibling)
        write_out(all, child, depth + 1, frames);
    steps->end_step = all->steps.count;
}

static void mark_mappings(struct statements *all)
{
    all->mapping_steps.count = 0;
    LIST_EACH (mapping, all->trace->mappings) {
        const struct il_body *body = body_of(all, mapping->node);
        uint32_t i = il_body_op_at(&all->trace->il, body, mapping->il_offset);
        while (i < body->op_count && all->trace->il.ops.items[body->first_op + i].is_nop)
            i++;
        uint32_t step = i < body->op_count ? all->slots.items[all->nodes.items[mapping->node].first_slot + i] : NONE;
        LIST_ADD(all->mapping_steps) = step;
        if (step != NONE) {
            all->steps.items[step].mapped_before = step;
            step_statement(all, step)->is_mapped = true;
        }
    }
    for (uint32_t step = all->steps.count, next = NONE; step-- > 0;) {
        all->steps.items[step].mapped_after = next;
        next = all->steps.items[step].mapped_before == step ? step : next;
    }
    for (uint32_t step = 1; step < all->steps.count; step++)
        if (all->steps.items[step].mapped_before == NONE)
            all->steps.items[step].mapped_before = all->steps.items[step - 1].mapped_before;
}

static void mark_passed(struct statements *all)
{
    uint32_t passed = 0;
    for (uint32_t step = 0; step < all->steps.count; step++) {
        struct step *at = &all->steps.items[step];
        const struct op *op = step_op(all, step);
        const struct node_steps *node = &all->nodes.items[at->node];
        at->passed = passed = at->mapped_before == step ? step : passed < at->passed ? passed : at->passed;
        uint32_t target = op->returns       ? node->end_step
                          : op->target != 0 ? statements_step_at(all, at->node, op->target)
                                            : NONE;
        if (target < all->steps.count && passed < all->steps.items[target].passed)
            all->steps.items[target].passed = passed;
    }
}

static bool feeds_next(const struct statements *all, const struct statement *statement)
{
    uint32_t node = all->steps.items[statement->end_step - 1].node, end = all->nodes.items[node].end_step;
    uint32_t variable = step_op(all, statement->end_step - 1)->variable;
    for (uint32_t step = statement->end_step; variable != 0 && step < end; step++) {
        if (all->steps.items[step].node == node && step_op(all, step)->variable == variable)
            return !step_op(all, step)->ends_statement;
        if (all->steps.items[step].node == node && step_statement(all, step)->is_mapped)
            end = step_statement(all, step)->end_step;
    }
    return false;
}

static void add_inlinees(const struct statements *all, struct work *to, uint32_t count, uint32_t largest)
{
    if (count > 0 &&
        (to->inlinees == 0 || all->nodes.items[largest].returned.total > all->nodes.items[to->largest].returned.total))
        to->largest = largest;
    to->inlinees += count;
}

static void weigh_node(struct statements *all, uint32_t node)
{
    struct node_steps *steps = &all->nodes.items[node];
    const uint32_t *slots = all->slots.items + steps->first_slot;
    uint32_t op_count = body_of(all, node)->op_count, earlier_mapped = NONE;
    for (uint32_t i = 0; i < op_count; i++)
        steps->returns += step_op(all, slots[i])->returns;
    struct work work = {.first_offset = NO_OFFSET};
    bool returns_work = false;
    for (uint32_t i = 0; i < op_count; i++) {
        struct statement *statement = step_statement(all, slots[i]);
        if (statement->first_step == slots[i]) {
            statement->earlier_mapped = earlier_mapped;
            statement->feeds_next = feeds_next(all, statement);
            if (!statement->is_mapped || (statement->returns_value && steps->returns == 1)) {
                returns_work |= statement->returns_value;
                work.own += statement->work.own;
                work.total += statement->work.total;
                add_inlinees(all, &work, statement->work.inlinees, statement->work.largest);
                if (statement->work.total > 0 && work.first_offset == NO_OFFSET)
                    work.first_offset = statement->work.first_offset;
                work.last_offset = statement->work.last_offset;
            }
        }
        earlier_mapped = all->steps.items[slots[i]].mapped_before == slots[i] ? slots[i] : earlier_mapped;
    }
    if (!returns_work || work.total == 0 || steps->call_step == NONE)
        return;
    steps->returned = work;
    struct work *callers = &step_statement(all, steps->call_step)->work;
    callers->total += work.total;
    add_inlinees(all, callers, 1, node);
}

static uint32_t inherited_mapping(const struct statements *all, uint32_t block)
{
    uint32_t ways_in = all->listing->blocks.items[block].edge_count[BACKWARD];
    uint32_t mapping = ways_in > 0 ? UNSET : NONE;
    for (uint32_t i = 0; i < ways_in; i++) {
        uint32_t other = all->block_mappings.items[listing_edge(all->listing, block, BACKWARD, i)];
        mapping = mapping == UNSET ? other : other == UNSET || other == mapping ? mapping : NONE;
    }
    return mapping;
}

// A block may lie far from the code that it continues, so a mapping holds along the flow and not down the listing.
static void map_instructions(struct statements *all)
{
    const struct listing *listing = all->listing;
    LIST_RESIZE(all->mappings, listing->instructions.count);
    LIST_RESIZE(all->block_mappings, listing->blocks.count);
    LIST_EACH (mapping, all->block_mappings)
        *mapping = UNSET;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t block = 0, next = 0; block < listing->blocks.count; block++) {
            uint32_t mapping = inherited_mapping(all, block);
            for (uint32_t i = listing->blocks.items[block].first; i < listing->blocks.items[block].end; i++) {
                const struct machine_instruction *it = &listing->instructions.items[i];
                for (; it->size > 0 && next < all->trace->mappings.count &&
                       all->trace->mappings.items[next].native_offset <= it->offset;
                     next++)
                    mapping = all->mapping_steps.items[next] != NONE ? next : NONE;
                all->mappings.items[i] = mapping == UNSET ? NONE : mapping;
            }
            changed |= all->block_mappings.items[block] != mapping;
            all->block_mappings.items[block] = mapping;
        }
    }
}

void statements_build(struct statements *all, const struct trace *trace, const struct listing *listing)
{
    all->trace = trace;
    all->listing = listing;
    all->steps.count = all->statements.count = 0;
    link_nodes(all);
    write_out(all, 0, 0, &(uint32_t){0});
    mark_mappings(all);
    mark_passed(all);
    for (uint32_t node = all->nodes.count; node-- > 0;)
        weigh_node(all, node);
    map_instructions(all);
}
