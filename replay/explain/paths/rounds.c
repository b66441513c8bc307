// Where the IL says more of a loop than the code does: it is unrolled, it yields, or one round fills a variable.
#include "replay/explain/paths/conditions.h"
#include "replay/explain/paths/paths.h"

// For each block, whether a way in that direction leads to it from `start` without passing `avoided`.
// The caller frees it.
static bool *find_reached(struct paths *paths, uint32_t start, enum direction direction, uint32_t avoided)
{
    const struct il_blocks *blocks = &paths->blocks;
    bool *is_reached = must_allocate(blocks->all.count, sizeof *is_reached);
    paths->work.count = 0;
    LIST_ADD(paths->work) = start;
    while (paths->work.count > 0) {
        const struct il_block *block = &blocks->all.items[paths->work.items[--paths->work.count]];
        EACH_EDGE (edge, blocks, block, direction) {
            uint32_t next = edge->ends[direction];
            if (next == avoided || is_reached[next] || blocks->all.items[next].is_dead)
                continue;
            is_reached[next] = true;
            LIST_ADD(paths->work) = next;
        }
    }
    return is_reached;
}

static bool only_passes_on(const struct value *value)
{
    return value->is_inlined || value->action == DOES_JOIN || value->action == DOES_ARGUMENT ||
           (value->action >= DOES_COPY && value->action <= DOES_STORE_VARIABLE);
}

static bool is_variable(const struct values *values, const struct value *value)
{
    const struct node_values *node = &values->nodes.items[value->node];
    return value_number(values, value) - node->first_variable < node->variable_count;
}

// An async method keeps a variable that lives across an await in a field.
static bool fills_field_for_good(struct paths *paths, uint32_t arm, const struct value *load)
{
    const struct il_blocks *blocks = &paths->blocks;
    const struct guards *guards = &paths->guards;
    const struct il_block *head = &blocks->all.items[arm];
    if (head->loop != IN_PLAIN_LOOP || head->guard == NONE || guards->evidence.items[head->guard].head != arm ||
        !guards->evidence.items[head->guard].is_lazy ||
        strstr(memory_member_name(&paths->memory, load), ">5__") == NULL)
        return false;
    spot field = spots_of_access(&paths->memory, load).items[0];
    bool *follows = find_reached(paths, arm, FORWARD, NONE), *leads = find_reached(paths, arm, BACKWARD, NONE);
    bool is_set_again = false;
    for (uint32_t at = place_of_write(guards, field, 0); at < place_of_write(guards, field, NONE); at++) {
        const struct write *write = &guards->writes.items[at];
        uint32_t block = blocks->of_steps.items[write->step];
        is_set_again |= follows[block] && leads[block] && !(blocks->all.items[block].arm == arm && write->is_made);
    }
    free(follows);
    free(leads);
    return !is_set_again;
}

// The arm is entered when a variable is null and makes an object for it, and nothing after that gives it another value.
static bool fills_for_good(struct paths *paths, uint32_t arm)
{
    const struct il_blocks *blocks = &paths->blocks;
    const struct il_edge *edge = il_edge_at(blocks, blocks->all.items[arm].first_edge[BACKWARD]);
    if (edge == NULL || edge->next[BACKWARD] != NONE)
        return false;
    struct test test = test_on_edge(blocks, &paths->values, edge);
    struct origins origins = value_own_origins(&paths->values, test.relation == IS_ZERO ? test.value : NONE);
    if (paths->values.is_state_machine && origins.count == 1 && origins.items[0]->action == DOES_LOAD_FIELD)
        return fills_field_for_good(paths, arm, origins.items[0]);
    const struct value *made = NULL;
    unsigned variables = 0;
    LIST_EACH (origin, origins)
        variables += is_variable(&paths->values, *origin);
    LIST_EACH (origin, origins)
        if (((*origin)->action == DOES_NEW || (*origin)->action == DOES_NEW_ARRAY) &&
            il_block_of(blocks, value_number(&paths->values, *origin))->arm == arm)
            made = *origin;
    // What comes through a second variable may be stored anywhere.
    if (made == NULL || variables != 1 || origins.count == ORIGIN_LIMIT)
        return false;
    bool *follows = find_reached(paths, arm, FORWARD, NONE), is_set_again = false;
    LIST_EACH (origin, origins) {
        uint32_t step = value_number(&paths->values, *origin);
        is_set_again |= *origin != made && !only_passes_on(*origin) &&
                        (step >= blocks->of_steps.count || follows[blocks->of_steps.items[step]]);
    }
    free(follows);
    return !is_set_again;
}

static bool runs_in_one_round(struct paths *paths, uint32_t block)
{
    const struct il_block *all = paths->blocks.all.items;
    uint32_t arm = all[block].arm;
    for (unsigned depth = 0; arm != NONE && depth < NESTING_LIMIT; depth++, arm = all[all[arm].dominator].arm) {
        if (fills_for_good(paths, arm)) {
            bool *follows = find_reached(paths, block, FORWARD, arm), repeats = follows[block];
            free(follows);
            return !repeats;
        }
    }
    return false;
}

static void mark_loop(struct paths *paths, uint32_t first, uint32_t last, enum il_loop loop)
{
    bool *follows = find_reached(paths, first, FORWARD, NONE), *leads = find_reached(paths, last, BACKWARD, NONE);
    follows[first] = leads[last] = true;
    for (uint32_t i = 0; i < paths->blocks.all.count; i++)
        if (follows[i] && leads[i])
            paths->blocks.all.items[i].loop = loop;
    free(follows);
    free(leads);
}

static void find_loops(struct paths *paths)
{
    const struct il_blocks *blocks = &paths->blocks;
    LIST_EACH (edge, blocks->edges) {
        const struct il_block *from = &blocks->all.items[edge->ends[BACKWARD]];
        const struct il_block *to = &blocks->all.items[edge->ends[FORWARD]];
        if (from->order != NONE && to->order <= from->order && !from->is_dead && !to->is_dead &&
            from->loop == IN_NO_LOOP)
            mark_loop(paths, edge->ends[FORWARD], edge->ends[BACKWARD], IN_PLAIN_LOOP);
    }
    // An iterator stores what it yields and returns. The next block is where it goes on.
    for (uint32_t step = 0; paths->values.is_state_machine && step < blocks->of_steps.count; step++) {
        const struct value *value = &paths->values.all.items[step];
        uint32_t yield = blocks->of_steps.items[step];
        if (value->action == DOES_STORE_FIELD && yield + 1 < blocks->all.count &&
            strstr(memory_member_name(&paths->memory, value), "<>2__current") != NULL)
            mark_loop(paths, yield + 1, yield, IN_YIELDING_LOOP);
    }
}

// The code has no loop there, so only several copies of the step show that the JIT unrolled one.
static bool repeats_unseen(const struct paths *paths, uint32_t step, uint32_t copies)
{
    const struct il_block *block = il_block_of(&paths->blocks, step);
    bool is_lazy = block->guard != NONE && paths->guards.evidence.items[block->guard].is_lazy;
    return !is_lazy && (block->loop == IN_YIELDING_LOOP || (block->loop == IN_PLAIN_LOOP && copies > 1));
}

void paths_settle_rounds(struct paths *paths, struct site_origins origins, struct site *sites, uint32_t site_count)
{
    enum {
        REPEATS = 1,
        DOES_NOT_REPEAT = 2
    };
    find_loops(paths);
    uint32_t *copies = must_allocate(paths->blocks.of_steps.count, sizeof *copies);
    uint8_t *votes = must_allocate((size_t)site_count + 1, sizeof *votes);
    LIST_EACH (origin, origins)
        copies[origin->step]++;
    LIST_EACH (origin, origins) {
        const struct site *site = &sites[origin->site];
        // The JIT may hoist other costs out of a loop.
        bool repeats = site->path.limit == RUNS_IN_LOOP ||
                       (site->kind <= SITE_ALLOCATION && repeats_unseen(paths, origin->step, copies[origin->step]));
        repeats = repeats && !runs_in_one_round(paths, paths->blocks.of_steps.items[origin->step]);
        votes[origin->site] |= repeats ? REPEATS : DOES_NOT_REPEAT;
    }
    // Where the operations that a site may be disagree, the code decides.
    for (uint32_t i = 0; i < site_count; i++)
        if (runs_often(sites[i].path.limit) && (votes[i] == REPEATS || votes[i] == DOES_NOT_REPEAT))
            sites[i].path.limit = votes[i] == REPEATS ? RUNS_IN_LOOP : RUNS_EVERY_CALL;
    free(copies);
    free(votes);
}
