// Names the tests that lead to each block by what they read, so that they are known again in an edited method.
#include "replay/explain/paths/paths.h"

enum {
    VALUE_LIMIT = 24, // that make one term
    BLOCK_LIMIT = 16, // in one search near a test
};

bool conditions_are_equal(struct condition a, struct condition b)
{
    return (uint16_t)(a.left.sum - a.right.sum) == (uint16_t)(b.left.sum - b.right.sum) &&
           a.left.arguments == b.left.arguments && a.right.arguments == b.right.arguments;
}

bool conditions_include(const struct condition *all, uint32_t count, struct condition one)
{
    for (uint32_t i = 0; i < count; i++)
        if (conditions_are_equal(all[i], one))
            return true;
    return false;
}

// A call is known by its name, whether or not it is inlined. `left` counts the values that it may still look at.
static void add_value(const struct memory *memory, uint32_t value, struct term *term, unsigned *left)
{
    const struct values *values = memory->values;
    if (value == NONE || *left == 0)
        return;
    const struct value *it = &values->all.items[value];
    --*left;
    if (it->action == DOES_JOIN) {
        for (uint32_t link = it->first_source; link != NONE && *left > 0; link = values->sources.items[link].next)
            add_value(memory, values->sources.items[link].value, term, left);
    } else if (it->action == DOES_ARGUMENT && it->number < TRACKED_ARGUMENTS) {
        term->arguments |= (uint8_t)(1U << it->number);
    } else {
        bool has_member = it->action == DOES_CALL || it->action == DOES_LOAD_FIELD || it->action == DOES_ADDRESS_FIELD;
        const char *member = has_member ? memory_member_name(memory, it) : "";
        term->sum += (uint16_t)hash_pair(hash_pair(it->action, (uint64_t)it->number), hash_64(member, strlen(member)));
        for (uint32_t i = 0; i < it->operand_count; i++)
            add_value(memory, value_operand(values, it, i), term, left);
    }
}

struct term term_of(const struct memory *memory, uint32_t value)
{
    struct term term = {0};
    add_value(memory, value, &term, &(unsigned){VALUE_LIMIT});
    return term;
}

// Whether some way from the block does work before it leaves the node.
static bool may_work(const struct paths *paths, uint32_t number, const struct node_steps *node, unsigned *left)
{
    const struct il_block *block = &paths->blocks.all.items[number];
    if (block->first < node->first_step || block->first >= node->end_step || block->throws || block->is_dead ||
        block->is_catch)
        return false;
    if (block->works || block->allocates || *left == 0)
        return true;
    --*left;
    EACH_EDGE (edge, &paths->blocks, block, FORWARD)
        if (may_work(paths, edge->ends[FORWARD], node, left))
            return true;
    return false;
}

// Whether the other way of a branch does nothing of its own: it only returns, or the arm goes on to it.
static bool only_skips(const struct paths *paths, uint32_t arm, uint32_t other)
{
    const struct il_block *all = paths->blocks.all.items;
    if (paths->values.all.items[all[other].first].action == DOES_RETURN)
        return true;
    enum {
        STEP_LIMIT = 512 // since any number of branches may share that way
    };
    unsigned steps = 0;
    EACH_EDGE (edge, &paths->blocks, &all[other], BACKWARD) {
        uint32_t at = edge->ends[BACKWARD];
        while (at != NONE && all[at].order > all[arm].order && steps++ < STEP_LIMIT)
            at = all[at].dominator;
        if (at == arm || steps++ >= STEP_LIMIT)
            return at == arm;
    }
    return false;
}

static bool measures(const struct paths *paths, struct test test)
{
    struct origins origins = value_own_origins(&paths->values, test.value);
    LIST_EACH (origin, origins)
        if ((*origin)->action == DOES_LENGTH ||
            ((*origin)->action == DOES_CALL &&
             name_tells_of(memory_member_name(&paths->memory, *origin), PURPOSE_MEASURE)))
            return true;
    return test.relation == IS_UNRELATED;
}

// Whether the arm uses the value as an object before it branches again.
static bool is_dereferenced(const struct paths *paths, uint32_t arm, uint32_t value)
{
    const struct il_blocks *blocks = &paths->blocks;
    uint32_t object = memory_object(&paths->memory, value);
    for (uint32_t at = arm; at < MIN(blocks->all.count, arm + BLOCK_LIMIT); at++) {
        const struct il_block *block = &blocks->all.items[at];
        for (uint32_t step = block->first; block->arm == arm && step < block->end; step++) {
            const struct value *use = &paths->values.all.items[step];
            bool needs_object = value_has_receiver(use) || use->action == DOES_LENGTH ||
                                (use->action >= DOES_LOAD_FIELD && use->action <= DOES_STORE && !use->is_static);
            if (needs_object && memory_object(&paths->memory, value_operand(&paths->values, use, 0)) == object)
                return true;
        }
    }
    return false;
}

static enum condition_sort sort_of(const struct paths *paths, const struct il_edge *edge, struct test test)
{
    const struct il_block *from = &paths->blocks.all.items[edge->ends[BACKWARD]];
    const struct value *branch = &paths->values.all.items[from->end - 1];
    const struct il_edge *other = il_edge_at(&paths->blocks, from->first_edge[FORWARD]);
    other = other != edge ? other : il_edge_at(&paths->blocks, other->next[FORWARD]);
    if (other == NULL) // a switch without cases
        return CONDITION_IS_IDLE;
    uint32_t arm = edge->ends[FORWARD], elsewhere = other->ends[FORWARD];
    const struct node_steps *node = &paths->values.statements->nodes.items[branch->node];
    // The test of a loop has a way back.
    if (MIN(arm, elsewhere) <= edge->ends[BACKWARD] ||
        (paths_is_early_way_out(paths, other) && !may_work(paths, elsewhere, node, &(unsigned){BLOCK_LIMIT})))
        return CONDITION_IS_IDLE;
    if (branch->relation == IS_UNRELATED || !only_skips(paths, arm, elsewhere))
        return CONDITION_PICKS_CASE;
    bool tests_type = branch[-1].action == DOES_COPY;
    if (test.relation == IS_NONZERO && !tests_type && is_dereferenced(paths, arm, test.value))
        return CONDITION_PROTECTS;
    return measures(paths, test) ? CONDITION_MEASURES : CONDITION_SKIPS;
}

// Returns whether it decides anything.
static bool add_edge(const struct paths *paths, const struct il_edge *edge, struct approach *approach)
{
    const struct il_blocks *blocks = &paths->blocks;
    struct test test = test_on_edge(blocks, &paths->values, edge);
    if (test.value == NONE)
        return false;
    // The cases of a switch were added one after the other, and the way past it last.
    const struct il_block *from = &blocks->all.items[edge->ends[BACKWARD]];
    const struct il_edge *past = il_edge_at(blocks, from->first_edge[FORWARD]);
    bool is_case = paths->values.all.items[from->end - 1].relation == IS_UNRELATED && edge != past;
    uint64_t answer =
        hash_pair(test.relation, is_case ? (uint64_t)(il_edge_at(blocks, past->next[FORWARD]) - edge) + 1 : 0);
    struct term left = term_of(&paths->memory, test.value), right = term_of(&paths->memory, test.other);
    struct condition *all = &approach->condition;
    *all = (struct condition){{(uint16_t)(all->left.sum + left.sum + answer), all->left.arguments | left.arguments},
                              {(uint16_t)(all->right.sum + right.sum), all->right.arguments | right.arguments},
                              MAX(all->sort, (uint8_t)sort_of(paths, edge, test))};
    approach->question += (uint16_t)(left.sum + right.sum + left.arguments + right.arguments);
    return true;
}

static uint32_t tested_before(const struct paths *paths, uint32_t block)
{
    uint32_t dominator = paths->blocks.all.items[block].dominator;
    return dominator != NONE ? paths->approaches.items[dominator].tested_at : NONE;
}

void paths_find_conditions(struct paths *paths, const struct frame *frames)
{
    const struct il_blocks *blocks = &paths->blocks;
    const struct statements *statements = paths->values.statements;
    LIST_EACH (number, blocks->order) {
        const struct il_block *block = &blocks->all.items[*number];
        struct approach *own = &paths->approaches.items[*number];
        own->tested_at = tested_before(paths, *number);
        const struct frame *frame = &frames[statements->nodes.items[statements->steps.items[block->first].node].frame];
        if (block->arm != *number || strcmp(frame->assembly, frames->assembly) != 0)
            continue;
        bool decides = false;
        EACH_EDGE (edge, blocks, block, BACKWARD)
            decides |= add_edge(paths, edge, own);
        // Tests of one value for several types or strings look alike, and only their order tells them apart.
        unsigned denials = 0;
        for (uint32_t at = own->tested_at, depth = 0; decides && at != NONE && depth < NESTING_LIMIT;
             at = tested_before(paths, at), depth++)
            denials += paths->approaches.items[at].question == own->question &&
                       !conditions_are_equal(paths->approaches.items[at].condition, own->condition);
        own->condition.left.sum += (uint16_t)denials;
        own->tested_at = decides ? *number : own->tested_at;
    }
}

void paths_set_conditions(const struct paths *paths, uint32_t block, struct path *path)
{
    path->condition_count = 0;
    for (uint32_t at = paths->approaches.items[block].tested_at;
         at != NONE && path->condition_count < TRACKED_CONDITIONS; at = tested_before(paths, at))
        path->conditions[path->condition_count++] = paths->approaches.items[at].condition;
}
