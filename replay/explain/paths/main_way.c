// Tells the code that a method is there for from its side paths: fallbacks, logging, slow cases.
#include "replay/explain/paths/paths.h"

enum {
    // In a larger method every branch is taken for a side path.
    BLOCK_LIMIT = 600,
    ANSWER_DEPTH_LIMIT = 2,
    // The bits of paths.visits.
    SEEN_IDLE = 1,
    SEEN_WORKING = 2,
    IS_DOMINATOR = 4,
};

struct search {
    struct paths *paths;
    uint32_t goal;
    uint32_t first, end; // the node's blocks
    bool is_for_box;
};

static bool is_early_way_out(const struct paths *paths, const struct il_edge *edge, unsigned depth);

// An inlinee that returns true or false tells what its own tests found.
static bool is_plain_answer(const struct paths *paths, const struct value *constant, unsigned depth)
{
    const struct il_blocks *blocks = &paths->blocks;
    uint32_t step = value_number(&paths->values, constant), arm = il_block_of(blocks, step)->arm;
    if (constant->node == 0 || constant[1].action != DOES_RETURN || arm == NONE ||
        paths->values.all.items[blocks->all.items[arm].first].node != constant->node)
        return true;
    const struct il_edge *edge = il_edge_at(blocks, blocks->all.items[arm].first_edge[BACKWARD]);
    return depth < ANSWER_DEPTH_LIMIT && is_early_way_out(paths, edge, depth + 1);
}

// Whether it is an argument, a constant or a length. With `or_field`, also a field of an object.
static bool is_given(const struct paths *paths, uint32_t value, bool or_field, unsigned depth)
{
    const struct values *values = &paths->values;
    struct origins origins = value_origins(values, value);
    LIST_EACH (each, origins) {
        const struct value *origin = *each;
        enum action action = origin->action;
        bool is_length =
            action == DOES_LENGTH || (action == DOES_CALL && origin->operand_count == 1 && origin->site != NULL &&
                                      origin->site->call.is_intrinsic && (depth == 0 || value_has_receiver(origin)));
        if (is_length)
            return true;
        if (action == DOES_CONSTANT && !is_plain_answer(paths, origin, depth))
            return false;
        if (action != DOES_JOIN && action != DOES_ARGUMENT && action != DOES_CONSTANT && action != DOES_NULL &&
            action != DOES_BOX && action != DOES_LOAD_ELEMENT && !origin->is_inlined &&
            (!or_field || action != DOES_LOAD_FIELD || origin->is_static))
            return false;
    }
    return true;
}

// A way out for what is null, empty or plainly settled by the arguments is no way of doing the work. Any other test may
// have the same answer all through a process, as whether a log is on.
static bool is_early_way_out(const struct paths *paths, const struct il_edge *edge, unsigned depth)
{
    const struct values *values = &paths->values;
    const struct value *last = &values->all.items[paths->blocks.all.items[edge->ends[BACKWARD]].end - 1];
    struct test test = test_on_edge(&paths->blocks, values, edge);
    // Of an inlinee's tests, it is not known which leads to the way out.
    bool finds_nothing = test.relation == IS_ZERO || (depth > 0 && test.relation == IS_NONZERO);
    return last->action != DOES_BRANCH || (finds_nothing && is_given(paths, test.value, true, depth)) ||
           (is_given(paths, value_operand(values, last, 0), false, depth) &&
            is_given(paths, value_operand(values, last, 1), false, depth));
}

bool paths_is_early_way_out(const struct paths *paths, const struct il_edge *edge)
{
    return is_early_way_out(paths, edge, 0);
}

// A setter has nothing to do for the value that it has already.
static bool leaves_for_same_value(const struct paths *paths, const struct il_edge *edge)
{
    const struct values *values = &paths->values;
    const struct il_block *next = &paths->blocks.all.items[edge->ends[FORWARD]];
    const struct value *last = &values->all.items[next->end - 1];
    uint32_t size = next->end - next->first;
    if (last->action != DOES_RETURN || (size > 1 && (size > 2 || last[-1].action != DOES_CONSTANT)))
        return false;
    const struct value *test =
        value_origin(values, il_found_before(&paths->blocks, values, edge->ends[FORWARD], true), DOES_CALL);
    if (test == NULL || strstr(memory_member_name(&paths->memory, test), ":Equals(") == NULL) {
        test = &values->all.items[paths->blocks.all.items[edge->ends[BACKWARD]].end - 1];
        if (test->relation != (edge->is_taken ? IS_EQUAL : IS_UNEQUAL))
            return false;
    }
    bool has_argument = false, has_stored = false;
    for (uint32_t i = 0; i < test->operand_count; i++) {
        struct spots read = spots_read(&paths->memory, value_operand(values, test, i));
        const struct node_steps *node = &values->statements->nodes.items[last->node];
        has_stored |=
            read.count > 0 && is_written(&paths->guards, read.items[0], node->first_step, node->end_step, NONE);
        has_argument |= value_is_argument(&values->nodes.items[last->node], value_operand(values, test, i));
    }
    return has_argument && has_stored;
}

// In `text?.Trim()`, the way on which a null only becomes another is such a way out too.
static bool passes_null_on(const struct paths *paths, uint32_t number)
{
    const struct values *values = &paths->values;
    const struct il_block *block = &paths->blocks.all.items[number];
    const struct value *last = &values->all.items[block->end - 1];
    uint32_t tested = il_found_before(&paths->blocks, values, number, false);
    return tested != NONE && block->end - block->first >= 2 && block->end - block->first <= 3 &&
           last->action == DOES_JUMP && last[-1].action == DOES_NULL && is_given(paths, tested, true, 0);
}

// A finally runs for certain. So does the code that fills an argument's field if that is new, and otherwise once.
static bool leads_to_goal_for_certain(const struct search *search, const struct il_block *block)
{
    const struct paths *paths = search->paths;
    EACH_EDGE (edge, &paths->blocks, block, FORWARD) {
        const struct il_block *next = &paths->blocks.all.items[edge->ends[FORWARD]];
        bool fills =
            next->guard != block->guard && next->guard != NONE && paths->guards.evidence.items[next->guard].is_lazy;
        if ((paths->visits.items[edge->ends[FORWARD]] & IS_DOMINATOR) && (fills || next->is_finally))
            return true;
    }
    return false;
}

// The start of the loop around the goal that this block closes, or NONE.
static uint32_t loop_closed_by(const struct search *search, uint32_t number)
{
    const struct il_blocks *blocks = &search->paths->blocks;
    EACH_EDGE (edge, blocks, &blocks->all.items[number], FORWARD)
        if (edge->ends[FORWARD] <= search->goal && search->goal <= number)
            return edge->ends[FORWARD];
    return NONE;
}

// Whether the node can be left, or a round of the goal's loop be made, with work done and without the goal.
static bool finds_way_around(const struct search *search, uint32_t from, uint32_t number, bool has_worked)
{
    struct paths *paths = search->paths;
    if (number < search->first || number >= search->end)
        return has_worked;
    const struct il_block *block = &paths->blocks.all.items[number];
    uint8_t *visits = &paths->visits.items[number];
    // Where one way boxes and the other asks a comparer, nobody knows that the other is cheaper.
    bool costs = block->allocates || (block->dispatches && search->is_for_box);
    if (number == search->goal || block->is_dead || block->is_catch || block->throws || block->resumes ||
        (costs && !(*visits & IS_DOMINATOR)))
        return false;
    uint32_t loop = loop_closed_by(search, number);
    if (loop != NONE && from >= loop && from <= number)
        return has_worked || block->works;
    bool is_dominator = *visits & IS_DOMINATOR;
    has_worked = !is_dominator && (has_worked || block->works);
    if (*visits & (has_worked ? SEEN_WORKING : SEEN_IDLE))
        return false;
    *visits |= has_worked ? SEEN_WORKING : SEEN_IDLE;
    const struct value *last = &paths->values.all.items[block->end - 1];
    if (block->first_edge[FORWARD] == NONE)
        return has_worked && last->action == DOES_RETURN;
    bool is_certain = is_dominator && (loop != NONE || leads_to_goal_for_certain(search, block));
    EACH_EDGE (edge, &paths->blocks, block, FORWARD) {
        uint32_t next = edge->ends[FORWARD];
        bool goes_round = next <= number && last->action == DOES_BRANCH;
        if (is_dominator && !(paths->visits.items[next] & IS_DOMINATOR) && passes_null_on(paths, next))
            continue;
        if ((!is_certain || next == loop || (paths->visits.items[next] & IS_DOMINATOR)) &&
            finds_way_around(
                search, number, next,
                has_worked || goes_round ||
                    (is_dominator && !paths_is_early_way_out(paths, edge) && !leaves_for_same_value(paths, edge))))
            return true;
    }
    return false;
}

bool paths_is_on_main_way(struct paths *paths, const struct il_block *block, bool is_for_box)
{
    const struct il_blocks *blocks = &paths->blocks;
    const struct statements *statements = paths->values.statements;
    uint32_t goal = (uint32_t)(block - blocks->all.items), node = statements->steps.items[block->first].node;
    struct search search = {paths, goal, blocks->of_steps.items[statements->nodes.items[node].first_step],
                            blocks->of_steps.items[statements->nodes.items[node].end_step - 1] + 1, is_for_box};
    uint8_t *answer = &paths->answers.items[2 * goal + is_for_box];
    if (search.end - search.first > BLOCK_LIMIT)
        return !block->is_catch &&
               il_deciding_arm(blocks, block) == il_deciding_arm(blocks, &blocks->all.items[search.first]);
    if (*answer == 0) {
        memset(paths->visits.items + search.first, 0, search.end - search.first);
        for (uint32_t at = goal; at != NONE && at >= search.first && at < search.end;
             at = blocks->all.items[at].dominator)
            paths->visits.items[at] = IS_DOMINATOR;
        *answer = 1 + !finds_way_around(&search, NONE, search.first, false);
    }
    return *answer > 1 || goal == search.first;
}
