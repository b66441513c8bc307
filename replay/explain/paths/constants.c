// What comparisons with constants settle: which arguments never lead to a block, and how many rounds a loop has.
#include "replay/explain/paths/paths.h"

enum {
    ROUND_LIMIT = 1 << 30,
};

bool path_is_ruled_out(const struct path *path, const uint8_t passes[TRACKED_ARGUMENTS])
{
    unsigned needed = 0, met = 0;
    for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++) {
        if (path->ruled_out[i] >> passes[i] & 1)
            return true;
        needed += path->ruled_out_together[i] != 0;
        met += path->ruled_out_together[i] >> passes[i] & 1;
    }
    return needed > 0 && met == needed;
}

static const char *opcode_of(const struct values *values, const struct value *step)
{
    const struct trace *trace = values->statements->trace;
    const struct il_body *body = &trace->il.bodies.items[trace->nodes.items[step->node].body];
    struct instruction instruction;
    il_decode((struct span){body->original, body->size},
              step_op(values->statements, value_number(values, step))->offset, &instruction);
    return instruction.name;
}

static bool has_one_source(const struct values *values, const struct value *value)
{
    return value->action == DOES_JOIN && value->first_source != NONE &&
           values->sources.items[value->first_source].next == NONE;
}

// What it is a mere copy of, through variables that are given one value. NULL when nothing is known of it.
static const struct value *original_of(const struct values *values, uint32_t value)
{
    const struct value *it = value != NONE ? &values->all.items[value] : NULL;
    for (unsigned depth = 0; it != NULL && has_one_source(values, it) && depth < ORIGIN_LIMIT; depth++)
        it = &values->all.items[values->sources.items[it->first_source].value];
    return it;
}

static bool is_integer(const struct values *values, const struct value *value)
{
    return value != NULL && value->action == DOES_CONSTANT && starts_with(opcode_of(values, value), "ldc.i4");
}

uint8_t value_as_passed(const struct values *values, uint32_t value)
{
    const struct value *it = original_of(values, value);
    if (it != NULL && it->action == DOES_ARGUMENT && it->number < TRACKED_ARGUMENTS)
        return (uint8_t)(PASSES_ARGUMENT + it->number);
    // An inlinee hands on what it was given.
    while (it != NULL && has_one_source(values, &values->all.items[value]) && it->action != DOES_JOIN &&
           value_is_argument(&values->nodes.items[values->all.items[value].node], value))
        value = values->sources.items[values->all.items[value].first_source].value;
    // A variable with one store may yet be read before it, or be a struct that holds the constant.
    bool is_direct = it != NULL && it == &values->all.items[value];
    bool is_known = is_direct && (it->action == DOES_NULL || is_integer(values, it));
    return is_known && it->number >= 0 && it->number < TRACKED_CONSTANTS ? (uint8_t)it->number : PASSES_ANYTHING;
}

static bool is_taken(const struct values *values, const struct value *branch, int64_t left, int64_t right)
{
    if (branch->relation < IS_LESS)
        return (left == right) == (branch->relation == IS_ZERO || branch->relation == IS_EQUAL);
    return left == right ? opcode_of(values, branch)[strlen("bl")] == 'e'
                         : (left < right) == (branch->relation == IS_LESS);
}

static bool leads_to_handler(const struct paths *paths, const struct il_edge *edge)
{
    const struct il_block *next = &paths->blocks.all.items[edge->ends[FORWARD]];
    return next->is_catch || next->is_finally;
}

// C# makes one test of `a || b` and of `a && b`. If the edge is taken when arguments that are joined by the opcode give
// anything but 0, adds a 0 for each. Returns whether nothing else is joined with them.
static bool add_zeros(const struct paths *paths, const struct il_edge *edge, const char *opcode,
                      uint16_t constants[TRACKED_ARGUMENTS])
{
    const struct values *values = &paths->values;
    const struct value *branch = &values->all.items[paths->blocks.all.items[edge->ends[BACKWARD]].end - 1];
    if (branch->action != DOES_BRANCH || branch->relation != (edge->is_taken ? IS_NONZERO : IS_ZERO) ||
        leads_to_handler(paths, edge))
        return false;
    uint32_t value = value_operand(values, branch, 0);
    for (unsigned count = 0; count < TRACKED_ARGUMENTS; count++) {
        const struct value *it = value < values->statements->steps.count ? &values->all.items[value] : NULL;
        bool joins = it != NULL && strcmp(opcode_of(values, it), opcode) == 0;
        uint8_t last = value_as_passed(values, joins ? value_operand(values, it, 1) : value);
        if (last < PASSES_ARGUMENT || last == PASSES_ANYTHING)
            return false;
        constants[last - PASSES_ARGUMENT] |= 1;
        if (!joins)
            return true;
        value = value_operand(values, it, 0);
    }
    return false;
}

// Adds the constants for which the edge is not taken, if its branch tests an argument.
static void rule_out_on(const struct paths *paths, const struct il_edge *edge, uint16_t ruled_out[TRACKED_ARGUMENTS])
{
    add_zeros(paths, edge, "and", ruled_out);
    const struct values *values = &paths->values;
    const struct il_block *from = &paths->blocks.all.items[edge->ends[BACKWARD]];
    const struct value *branch = &values->all.items[from->end - 1];
    uint8_t tested = branch->action == DOES_BRANCH ? value_as_passed(values, value_operand(values, branch, 0)) : 0;
    if (tested < PASSES_ARGUMENT || tested == PASSES_ANYTHING || leads_to_handler(paths, edge))
        return;
    uint16_t *constants = &ruled_out[tested - PASSES_ARGUMENT];
    if (branch->relation == IS_UNRELATED) {
        // The cases of a switch were added one after the other, and the way past it later.
        const struct il_edge *last = edge->is_taken ? edge : il_edge_at(&paths->blocks, edge->next[FORWARD]);
        uint32_t cases = 0;
        for (; last != NULL && cases <= TRACKED_CONSTANTS; last = il_edge_at(&paths->blocks, last->next[FORWARD]))
            cases += last->is_taken;
        *constants |= (uint16_t)(edge->is_taken ? ~(1U << (cases - 1)) : (1U << MIN(cases, TRACKED_CONSTANTS)) - 1);
        return;
    }
    const struct value *other = branch->operand_count > 1 ? &branch[-1] : NULL;
    if (other != NULL && (value_operand(values, branch, 1) != value_number(values, other) || other->number < 0 ||
                          !(other->action == DOES_NULL || is_integer(values, other))))
        return;
    for (unsigned constant = 0; constant < TRACKED_CONSTANTS; constant++)
        if (is_taken(values, branch, constant, other != NULL ? other->number : 0) != edge->is_taken)
            *constants |= (uint16_t)(1U << constant);
}

static bool has_any(const uint16_t constants[TRACKED_ARGUMENTS])
{
    static const uint16_t none[TRACKED_ARGUMENTS];
    return memcmp(constants, none, sizeof none) != 0;
}

// Where each edge to the block tests an argument, the constants for which they are all not taken.
static void rule_out_together(struct paths *paths, uint32_t number)
{
    const struct il_block *block = &paths->blocks.all.items[number];
    uint16_t *result = paths->approaches.items[number].ruled_out_together, all[TRACKED_ARGUMENTS] = {0};
    memcpy(result, paths->approaches.items[block->dominator].ruled_out_together, sizeof all);
    if (has_any(result))
        return;
    unsigned arguments = 0;
    EACH_EDGE (edge, &paths->blocks, block, BACKWARD) {
        uint16_t own[TRACKED_ARGUMENTS] = {0};
        rule_out_on(paths, edge, own);
        if (!has_any(own) && !add_zeros(paths, edge, "or", own))
            return;
        for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++) {
            if (own[i] == 0)
                continue;
            arguments += all[i] == 0;
            all[i] = all[i] == 0 ? own[i] : all[i] & own[i];
            if (all[i] == 0)
                return;
        }
    }
    if (arguments > 1)
        memcpy(result, all, sizeof all);
}

// An argument that the method never changes is the same in each round of a loop, so ways back add nothing.
void paths_rule_out(struct paths *paths)
{
    const struct il_blocks *blocks = &paths->blocks;
    for (uint32_t i = 1; i < blocks->order.count; i++) {
        const struct il_block *block = &blocks->all.items[blocks->order.items[i]];
        uint16_t *all = paths->approaches.items[blocks->order.items[i]].ruled_out;
        memset(all, 0xff, TRACKED_ARGUMENTS * sizeof *all);
        EACH_EDGE (edge, blocks, block, BACKWARD) {
            uint32_t order = blocks->all.items[edge->ends[BACKWARD]].order;
            if (order == NONE)
                continue;
            uint16_t own[TRACKED_ARGUMENTS];
            memcpy(own, paths->approaches.items[order < i ? edge->ends[BACKWARD] : block->dominator].ruled_out,
                   sizeof own);
            rule_out_on(paths, edge, own);
            for (unsigned k = 0; k < TRACKED_ARGUMENTS; k++)
                all[k] &= own[k];
        }
        rule_out_together(paths, blocks->order.items[i]);
    }
}

// Whether each way round the loop, which ends in the block `last`, comes to the step.
static bool is_in_each_round(const struct il_blocks *blocks, uint32_t first, uint32_t last, uint32_t step)
{
    uint32_t wanted = blocks->of_steps.items[step];
    EACH_EDGE (edge, blocks, &blocks->all.items[last], BACKWARD) {
        uint32_t at = wanted != last && edge->ends[BACKWARD] >= first ? edge->ends[BACKWARD] : wanted;
        while (at != NONE && at > wanted && blocks->all.items[at].order != NONE && blocks->all.items[at].dominator < at)
            at = blocks->all.items[at].dominator;
        if (at != wanted)
            return false;
    }
    return wanted >= first && wanted <= last;
}

// Of `for (i = A; i < B; i += C)` and its like, whose test ends the block `last`. 0 for any other loop.
static int64_t rounds_of(const struct paths *paths, uint32_t first, uint32_t last)
{
    const struct values *values = &paths->values;
    const struct value *branch = &values->all.items[paths->blocks.all.items[last].end - 1];
    if (branch->action != DOES_BRANCH || branch->relation < IS_UNEQUAL)
        return 0;
    uint32_t tested = value_operand(values, branch, 0);
    // In `++i < B` it is the sum.
    bool tests_sum = tested != NONE && values->all.items[tested].action == DOES_SUM;
    uint32_t counter = tests_sum ? value_operand(values, &values->all.items[tested], 0) : tested;
    const struct value *end = original_of(values, value_operand(values, branch, 1)), *start = NULL, *sum = NULL;
    if (counter == NONE || !is_integer(values, end))
        return 0;
    for (uint32_t link = values->all.items[counter].first_source; link != NONE;
         link = values->sources.items[link].next) {
        const struct value *source = &values->all.items[values->sources.items[link].value];
        const struct value **part = source->action == DOES_SUM ? &sum : &start;
        if (*part != NULL)
            return 0;
        *part = source;
    }
    const struct value *step = sum != NULL ? original_of(values, value_operand(values, sum, 1)) : NULL;
    if (!is_integer(values, start) || !is_integer(values, step) || step->number <= 0 ||
        value_operand(values, sum, 0) != counter || (tests_sum && value_number(values, sum) != tested) ||
        !is_in_each_round(&paths->blocks, first, last, value_number(values, sum)))
        return 0;
    bool rises = starts_with(opcode_of(values, sum), "add");
    int64_t distance = rises ? end->number - start->number : start->number - end->number;
    // `i++ < B` tests the value of the round before.
    if (il_block_of(&paths->blocks, value_number(values, sum)) == &paths->blocks.all.items[last] &&
        sum[-2].action == DOES_DUP)
        distance += step->number;
    if (branch->relation == IS_UNEQUAL)
        return distance % step->number == 0 ? MAX(distance, 0) / step->number : 0;
    if (rises != (branch->relation == IS_LESS))
        return 0;
    return MAX(distance + is_taken(values, branch, 0, 0) + step->number - 1, 0) / step->number;
}

void paths_count_rounds(struct paths *paths)
{
    const struct il_blocks *blocks = &paths->blocks;
    LIST_EACH (edge, blocks->edges) {
        uint32_t first = edge->ends[FORWARD], last = edge->ends[BACKWARD];
        if (first > last || !edge->is_taken)
            continue;
        int64_t rounds = rounds_of(paths, first, last);
        rounds = rounds > 0 && !il_has_other_exit(blocks, first, last) ? rounds : 0;
        for (struct approach *at = &paths->approaches.items[first]; at <= &paths->approaches.items[last]; at++) {
            at->has_open_loop |= rounds == 0;
            at->rounds = (uint32_t)MIN(at->rounds * MAX(rounds, 1), ROUND_LIMIT);
        }
    }
}
