#include "replay/explain/paths/conditions.h"

enum {
    TEST_DEPTH_LIMIT = 4,
    LOOP_BLOCK_LIMIT = 64,
};

static uint32_t shortcut_of(const struct values *values, struct test test)
{
    struct origins origins = value_own_origins(values, test.value);
    LIST_EACH (origin, origins)
        if ((*origin)->action == DOES_CONSTANT && ((*origin)->number == 0) == (test.relation == IS_ZERO))
            return value_number(values, *origin);
    return NONE;
}

static struct test test_of(const struct values *values, const struct value *comparison, bool holds, unsigned depth)
{
    static const enum relation opposites[] = {IS_UNRELATED, IS_NONZERO, IS_ZERO, IS_UNEQUAL,
                                              IS_EQUAL,     IS_GREATER, IS_LESS};
    struct test test = {holds ? comparison->relation : opposites[comparison->relation],
                        value_operand(values, comparison, 0), value_operand(values, comparison, 1), NONE};
    bool is_ordered = test.relation >= IS_LESS;
    if (test.relation == IS_GREATER || value_is_zero(values, test.value))
        test = (struct test){is_ordered ? opposites[test.relation] : test.relation, test.other, test.value, NONE};
    if (test.relation == IS_LESS && value_is_zero(values, test.value))
        test = (struct test){IS_NONZERO, test.other, NONE, NONE};
    if (test.relation >= IS_EQUAL && value_is_zero(values, test.other))
        test.relation = test.relation == IS_EQUAL || test.relation == IS_LESS ? IS_ZERO : IS_NONZERO;
    const struct value *inner =
        test.relation == IS_ZERO || test.relation == IS_NONZERO ? value_origin(values, test.value, DOES_COMPARE) : NULL;
    const struct value *call = inner != NULL ? value_origin(values, test.value, DOES_CALL) : NULL;
    // A look-up that failed says more than the comparison that it ended in.
    bool looks_up = call != NULL && value_has_receiver(call) && call->operand_count > 1;
    if (inner != NULL && !looks_up && depth < TEST_DEPTH_LIMIT) {
        uint32_t shortcut = shortcut_of(values, test);
        test = test_of(values, inner, test.relation == IS_NONZERO, depth + 1);
        test.shortcut = shortcut != NONE ? shortcut : test.shortcut;
    } else if (is_ordered && test.relation == IS_NONZERO) {
        test.relation = IS_UNRELATED; // a count above 0 is no flag: it says that there is work to do
    }
    return test;
}

bool il_has_other_exit(const struct il_blocks *blocks, uint32_t first, uint32_t last)
{
    for (const struct il_block *block = &blocks->all.items[first]; block < &blocks->all.items[last]; block++) {
        if (block->first_edge[FORWARD] == NONE && !block->throws)
            return true;
        EACH_EDGE (edge, blocks, block, FORWARD)
            if ((edge->ends[FORWARD] < first || edge->ends[FORWARD] > last) &&
                !blocks->all.items[edge->ends[FORWARD]].throws)
                return true;
    }
    return false;
}

// The branch's only other way throws, or goes round a loop that nothing else ends.
static bool is_always_reached(const struct il_blocks *blocks, const struct il_edge *edge)
{
    uint32_t from = edge->ends[BACKWARD];
    const struct il_edge *one = il_edge_at(blocks, blocks->all.items[from].first_edge[FORWARD]);
    const struct il_edge *two = il_edge_at(blocks, one->next[FORWARD]);
    if (two == NULL || two->next[FORWARD] != NONE)
        return false;
    uint32_t other = (edge == one ? two : one)->ends[FORWARD];
    return blocks->all.items[other].throws ||
           (other <= from && from - other < LOOP_BLOCK_LIMIT && !il_has_other_exit(blocks, other, from));
}

struct test test_on_edge(const struct il_blocks *blocks, const struct values *values, const struct il_edge *edge)
{
    const struct value *branch = &values->all.items[blocks->all.items[edge->ends[BACKWARD]].end - 1];
    bool decides = branch->action == DOES_BRANCH && !blocks->all.items[edge->ends[FORWARD]].throws &&
                   !is_always_reached(blocks, edge);
    return decides ? test_of(values, branch, edge->is_taken, 0) : (struct test){IS_UNRELATED, NONE, NONE, NONE};
}

uint32_t il_found_before(const struct il_blocks *blocks, const struct values *values, uint32_t arm, bool truth)
{
    const struct il_edge *edge = arm != NONE ? il_edge_at(blocks, blocks->all.items[arm].first_edge[BACKWARD]) : NULL;
    if (edge == NULL || edge->next[BACKWARD] != NONE)
        return NONE;
    const struct value *branch = &values->all.items[blocks->all.items[edge->ends[BACKWARD]].end - 1];
    return branch->relation == (edge->is_taken != truth ? IS_ZERO : IS_NONZERO) ? value_operand(values, branch, 0)
                                                                                : NONE;
}

uint32_t il_deciding_arm(const struct il_blocks *blocks, const struct il_block *block)
{
    uint32_t arm = block->arm;
    for (unsigned depth = 0; arm != NONE && depth < NESTING_LIMIT; depth++) {
        const struct il_edge *edge = il_edge_at(blocks, blocks->all.items[arm].first_edge[BACKWARD]);
        if (edge->next[BACKWARD] != NONE || !is_always_reached(blocks, edge))
            break;
        arm = blocks->all.items[edge->ends[BACKWARD]].arm;
    }
    return arm;
}
