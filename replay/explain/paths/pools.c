// Finds what is made only because a pool is empty.
#include "replay/explain/paths/guards.h"

// As by Interlocked.Exchange, which may lie in an inlinee.
static bool is_exchanged(const struct values *values, uint32_t value)
{
    struct origins origins = value_origins(values, value);
    LIST_EACH (origin, origins)
        if (value_is_stayed_call(*origin) && (*origin)->operand_count > 1 && !value_has_receiver(*origin))
            return true;
    return false;
}

// The test found nothing where the method otherwise takes something from, and the step is the first to follow it.
bool guards_find_pool(const struct guards *guards, const struct il_blocks *blocks, const struct memory *memory,
                      uint32_t step)
{
    const struct values *values = memory->values;
    const struct value *made = &values->all.items[step];
    const struct il_block *head = il_block_of(blocks, step);
    const struct il_edge *edge = il_edge_at(blocks, head->first_edge[BACKWARD]);
    bool is_factory = made->action == DOES_CALL && made->operand_count == 0;
    if ((made->action != DOES_NEW && made->action != DOES_NEW_ARRAY && !is_factory) || edge == NULL ||
        edge->next[BACKWARD] != NONE || !head->stands_in)
        return false;
    struct test test = test_on_edge(blocks, values, edge);
    bool fills_itself = head->guard != NONE && guards->evidence.items[head->guard].head == edge->ends[FORWARD] &&
                        guards->evidence.items[head->guard].is_lazy;
    if (test.relation != IS_ZERO || fills_itself)
        return false;
    const struct value *call = value_origin(values, test.value, DOES_CALL);
    // Nothing is ever taken out of a string.
    bool has_receiver =
        call != NULL && value_has_receiver(call) && !starts_with(memory_member_name(memory, call), "System.String:");
    struct spots collection = has_receiver ? spots_within(memory, value_operand(values, call, 0)) : (struct spots){0};
    // As in TryPop(out item).
    if (has_receiver && call->operand_count == 2 && collection.count > 0 && collection.items[0] >= FIRST_FIELD_SPOT &&
        value_origin(values, value_operand(values, call, 1), DOES_ADDRESS_VARIABLE) != NULL)
        return true;
    struct spots tested = spots_read(memory, test.value);
    uint32_t first = values->statements->nodes.items[made->node].first_step,
             end = values->statements->nodes.items[made->node].end_step;
    // What is written behind the test fills it, or empties it again.
    const struct il_block *taker = NULL;
    EACH_EDGE (other, blocks, &blocks->all.items[edge->ends[BACKWARD]], FORWARD)
        taker = other != edge ? &blocks->all.items[other->ends[FORWARD]] : taker;
    bool is_after = taker != NULL && taker->first > head->first;
    first = is_after ? taker->first : first;
    end = is_after ? end : head->first;
    bool is_taken = false;
    for (uint32_t i = 0; i < tested.count && tested.owner != OWNER_FRESH; i++)
        is_taken |= is_written(guards, tested.items[i], first, end, NONE) || is_exchanged(values, test.value);
    for (uint32_t i = 0; i < collection.count && call->operand_count == 1; i++)
        is_taken |= is_written(guards, collection.items[i], first, end, value_number(values, call));
    return is_taken;
}
