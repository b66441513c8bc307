#include "replay/explain/paths/paths.h"

#include "replay/explain/paths/known_methods.h"

enum how_often path_how_often(const struct path *path, const struct guard *guards, enum viewpoint viewpoint,
                              unsigned fresh_arguments)
{
    enum how_often how_often = path->roles[viewpoint] == ROLE_ASIDE ? MIN(path->limit, RUNS_SOMETIMES) : path->limit;
    for (uint32_t at = path->guard; at != NONE; at = guards[at].parent)
        if ((guards[at].how_often != RUNS_ONCE || !(fresh_arguments >> guards[at].owner & 1)) &&
            !(guard_is_lazy(&guards[at]) && guard_tests(&guards[at], path->emptied)))
            how_often = MIN(how_often, guards[at].how_often);
    return how_often;
}

static bool may_not_return(const struct site *site, const struct value *call)
{
    return site->kind == SITE_CALL && call->action == DOES_CALL && call->site != NULL &&
           call->site->call.returns_void && strcmp(site->reason, CACHED_REFUSAL) == 0;
}

static void note_code(struct paths *paths, struct site_origins origins, const struct site *sites)
{
    LIST_EACH (origin, origins) {
        const struct site *site = &sites[origin->site];
        struct il_block *block = il_block_of(&paths->blocks, origin->step);
        bool is_call = site->kind == SITE_CALL;
        block->works |= is_call;
        const struct known_method *known = is_call ? known_method(site->name) : NULL;
        block->allocates |= site->kind == SITE_ALLOCATION || (known != NULL && known->type != NULL);
        block->dispatches |= is_call && site->dispatch != DISPATCH_DIRECT && !site->guarded;
        block->throws |= is_call && known_to_throw(site->name);
        block->has_trap |= is_call && site->only_throws;
        block->goes_on |= !site->only_throws;
        block->may_not_return |= may_not_return(site, &paths->values.all.items[origin->step]);
    }
    il_blocks_spread_throws(&paths->blocks);
}

// An async method that waits keeps its awaiter. When it goes on, it sets its state back to -1.
static void note_waits(struct paths *paths)
{
    const struct values *values = &paths->values;
    LIST_EACH (write, paths->guards.writes) {
        const struct value *store = &values->all.items[write->step];
        struct il_block *block = il_block_of(&paths->blocks, write->step);
        block->suspends |=
            store->action == DOES_STORE_FIELD && strstr(memory_member_name(&paths->memory, store), "<>u__") != NULL;
        if (write->constant == -1 && store->action == DOES_STORE_FIELD &&
            strstr(memory_member_name(&paths->memory, store), "<>1__state") != NULL)
            for (uint32_t step = block->first; step < write->step; step++)
                block->resumes |= values->all.items[step].action == DOES_LOAD_FIELD &&
                                  strstr(memory_member_name(&paths->memory, &values->all.items[step]), "<>u__") != NULL;
    }
}

// The outer nodes come first, so what they return keeps their depth.
static void mark_returned(struct paths *paths, uint32_t node)
{
    const struct values *values = &paths->values;
    const struct node_steps *nodes = values->statements->nodes.items;
    paths->work.count = 0;
    LIST_ADD(paths->work) = values->nodes.items[node].outputs;
    while (paths->work.count > 0) {
        uint32_t number = paths->work.items[--paths->work.count];
        const struct value *value = &values->all.items[number];
        bool is_inside =
            nodes[value->node].frame >= nodes[node].frame && nodes[value->node].end_step <= nodes[node].end_step;
        if (!is_inside || paths->marks.items[number].returned_at != NONE)
            continue;
        paths->marks.items[number].returned_at = nodes[node].depth;
        for (uint32_t link = value->first_source; link != NONE; link = values->sources.items[link].next)
            LIST_ADD(paths->work) = values->sources.items[link].value;
    }
}

// How many nodes hold both.
static uint32_t shared_depths(const struct statements *statements, uint32_t left, uint32_t right)
{
    while (left != right) {
        uint32_t *later = left > right ? &left : &right;
        *later = statements->trace->nodes.items[*later].parent;
    }
    return statements->nodes.items[left].depth + 1;
}

static void mark_stand_in(struct paths *paths, const struct value *value)
{
    bool makes = value->action == DOES_NEW || value->action == DOES_NEW_ARRAY || value->action == DOES_CALL;
    uint32_t arm = makes ? il_block_of(&paths->blocks, value_number(&paths->values, value))->arm : NONE;
    if (arm != NONE)
        paths->blocks.all.items[arm].stands_in = true;
}

static void mark_alternatives(struct paths *paths, uint32_t join)
{
    struct origins origins = value_origins(&paths->values, join);
    bool is_taken = false, is_on_stack = false;
    LIST_EACH (origin, origins) {
        enum action action = (*origin)->action;
        is_taken |= (action >= DOES_LOAD_FIELD && action <= DOES_LOAD) || value_is_stayed_call(*origin);
        is_on_stack |= action == DOES_STACK_ALLOC;
    }
    LIST_EACH (origin, origins) {
        paths->marks.items[value_number(&paths->values, *origin)].is_fallback |=
            is_on_stack && (*origin)->action == DOES_NEW_ARRAY;
        if (is_taken)
            mark_stand_in(paths, *origin);
    }
}

static void mark_values(struct paths *paths)
{
    const struct values *values = &paths->values;
    LIST_RESIZE(paths->marks, values->all.count);
    LIST_EACH (marks, paths->marks)
        *marks = (struct value_marks){.returned_at = NONE};
    for (uint32_t node = 0; node < values->nodes.count; node++)
        mark_returned(paths, node);
    LIST_EACH (value, values->all) {
        if (value->action == DOES_JOIN && value->first_source != NONE &&
            values->sources.items[value->first_source].next != NONE)
            mark_alternatives(paths, value_number(values, value));
        uint8_t owner = value->action != DOES_STORE_FIELD ? OWNER_FRESH
                        : value->is_static                ? OWNER_LASTING
                                           : memory_owner(&paths->memory, value_operand(values, value, 0));
        bool keeps = owner != OWNER_FRESH && !(owner == 0 && values->constructs);
        struct origins origins = value_origins(values, keeps ? value_last_operand(values, value) : NONE);
        LIST_EACH (origin, origins) {
            struct value_marks *marks = &paths->marks.items[value_number(values, *origin)];
            marks->kept_depths =
                MAX(marks->kept_depths, shared_depths(values->statements, value->node, (*origin)->node));
            mark_stand_in(paths, *origin);
        }
    }
}

static bool is_own(const struct paths *paths, const struct frame *frames, const char *assembly)
{
    return strcmp(assembly, frames->assembly) == 0 ||
           (paths->own_assemblies != NULL && string_table_find(paths->own_assemblies, assembly) != NULL);
}

// Whether the node comes to the block only for bad input, to wait, or to give up.
static bool follows_failure(const struct paths *paths, const struct il_block *block, const struct node_steps *node)
{
    const struct il_block *all = paths->blocks.all.items;
    uint32_t arm = block->arm;
    for (unsigned depth = 0; arm != NONE && all[arm].first > node->first_step && depth < NESTING_LIMIT; depth++) {
        for (int truth = 0; truth <= 1; truth++) {
            const struct value *call =
                value_origin(&paths->values, il_found_before(&paths->blocks, &paths->values, arm, truth), DOES_CALL);
            if (call != NULL &&
                name_tells_of(memory_member_name(&paths->memory, call), truth ? PURPOSE_GIVING_UP : PURPOSE_SUCCESS))
                return true;
        }
        arm = all[all[arm].dominator].arm;
    }
    return false;
}

// A hash table's constructor has more to do than to make its arrays, but only a capacity of 0 spares it those.
static bool makes_room(const struct paths *paths, const char *method, uint32_t step)
{
    const struct value *call = &paths->values.all.items[step];
    return starts_with(method, "System.Collections.Generic.") && strstr(method, ":.ctor(int") != NULL &&
           call->action == DOES_CALL && strstr(memory_member_name(&paths->memory, call), ":Initialize(") != NULL;
}

static void find_roles(struct paths *paths, const struct frame *frames, const struct site *site, uint32_t step,
                       struct path *path)
{
    const struct statements *statements = paths->values.statements;
    struct value_marks marks = paths->marks.items[step];
    bool has_failed = false;
    for (uint32_t at = step; at != NONE;) {
        const struct node_steps *node = &statements->nodes.items[statements->steps.items[at].node];
        const struct il_block *block = il_block_of(&paths->blocks, at);
        if (!paths_is_on_main_way(paths, block, site->kind == SITE_ALLOCATION && site->form == ALLOCATES_BOX) &&
            !makes_room(paths, frames[node->frame].name, at)) {
            has_failed |= follows_failure(paths, block, node);
            bool is_result = marks.returned_at <= node->depth && marks.kept_depths <= node->depth && !has_failed;
            path->roles[SEEN_AS_FOREIGN] = is_result ? ROLE_RESULT : ROLE_ASIDE;
            if (!is_own(paths, frames, frames[node->frame].assembly))
                path->roles[SEEN_AS_OWN] = path->roles[SEEN_AS_FOREIGN];
        }
        at = node->call_step;
    }
    path->is_returned = marks.returned_at == 0 && marks.kept_depths == 0;
}

static uint8_t guards_within_reach(const struct paths *paths, const struct value *call, uint32_t innermost)
{
    uint32_t objects[TRACKED_ARGUMENTS + 1] = {0};
    for (uint32_t i = 0; i < TRACKED_ARGUMENTS && innermost != NONE; i++)
        objects[i] = memory_object(&paths->memory, value_operand(&paths->values, call, i));
    uint8_t bits = 0;
    const struct guard *guards = paths->guards.all.items;
    for (uint32_t at = innermost, bit = 0; at != NONE && bit < TRACKED_GUARDS; at = guards[at].parent, bit++) {
        bool has_object = false, has_holder = false;
        for (uint32_t i = 0; i < guards[at].spot_count; i++) {
            for (size_t k = 0; k < COUNT_OF(objects); k++) {
                has_object |= guards[at].spots[i].object == objects[k];
                has_holder |= guards[at].part != 0 && paths->guards.evidence.items[at].holder == objects[k];
            }
        }
        bits |= (uint8_t)((has_object ? 1U : has_holder ? 1U | 1U << TRACKED_GUARDS : 0) << bit);
    }
    return bits;
}

// As after Task.Yield(), whose awaiter says that it is never completed.
static bool always_waits(const struct paths *paths, uint32_t step)
{
    const struct values *values = &paths->values;
    struct origins origins = value_own_origins(
        values, il_found_before(&paths->blocks, values, il_block_of(&paths->blocks, step)->arm, false));
    bool is_false = false;
    LIST_EACH (origin, origins) {
        is_false |= (*origin)->action == DOES_CONSTANT;
        if (!(*origin)->is_inlined && (*origin)->action != DOES_JOIN &&
            !value_is_zero(values, value_number(values, *origin)))
            return false;
    }
    const char *name = is_false ? memory_member_name(&paths->memory, &values->all.items[step]) : "";
    return strstr(name, "OnCompleted[") != NULL || strstr(name, "AwaitAwaiter[") != NULL;
}

static uint32_t arm_outside_guards(const struct paths *paths, const struct il_block *block)
{
    const struct il_block *all = paths->blocks.all.items;
    uint32_t arm = il_deciding_arm(&paths->blocks, block);
    while (arm != NONE && all[arm].guard != NONE && paths->guards.evidence.items[all[arm].guard].head == arm &&
           paths->guards.evidence.items[all[arm].guard].is_lazy)
        arm = il_deciding_arm(&paths->blocks, &all[all[arm].dominator]);
    return arm;
}

// The JIT may call another method in the place of an intrinsic, and a constructor of String is a static method.
static bool calls_as_written(const struct paths *paths, const struct site *site, const struct value *call)
{
    return (call->action == DOES_CALL || call->action == DOES_NEW) && !call->is_inlined && call->site != NULL &&
           (call->site->call.method == site->handle ||
            strcmp(memory_member_name(&paths->memory, call), site->name) == 0) &&
           !starts_with(site->name, "System.String:.ctor");
}

static struct path path_to(struct paths *paths, const struct frame *frames, const struct site *site, uint32_t step)
{
    const struct values *values = &paths->values;
    const struct value *value = &values->all.items[step];
    const struct il_block *block = il_block_of(&paths->blocks, step);
    struct path path = site->path;
    path.guard = block->guard;
    const struct approach *approach = &paths->approaches.items[paths->blocks.of_steps.items[step]];
    paths_set_conditions(paths, paths->blocks.of_steps.items[step], &path);
    memcpy(path.ruled_out, approach->ruled_out, sizeof path.ruled_out);
    memcpy(path.ruled_out_together, approach->ruled_out_together, sizeof path.ruled_out_together);
    path.rounds = approach->rounds;
    path.has_open_loop = approach->has_open_loop;
    path.ends_guarded_code = may_not_return(site, value) && block->guard != NONE &&
                             paths->guards.evidence.items[block->guard].head == block->arm;
    bool is_rare = ((block->is_catch || block->throws) && !site->only_throws) || paths->marks.items[step].is_fallback;
    bool calls_known = site->kind == SITE_CALL && known_method(site->name) != NULL, is_in_rare_method = false;
    for (uint32_t at = step; at != NONE;) {
        const struct node_steps *node = &values->statements->nodes.items[values->all.items[at].node];
        const struct known_method *known = known_method(frames[node->frame].name);
        is_in_rare_method |= known != NULL && known->how_often == RUNS_SOMETIMES;
        path.surely_allocates |=
            calls_known &&
            ((known != NULL && known->how_often == RUNS_EVERY_CALL && known->type != NULL) || always_waits(paths, at));
        is_rare |= guards_find_pool(&paths->guards, &paths->blocks, &paths->memory, at);
        at = node->call_step;
        if (site->kind == SITE_ALLOCATION && at != NONE && values->all.items[at].action == DOES_NEW)
            path.receiver = path.receiver != 0 ? path.receiver : at + 1;
    }
    is_rare |= is_in_rare_method && !path.surely_allocates;
    is_rare |= site_is_cost(site) && (block->suspends || block->resumes);
    path.arm = arm_outside_guards(paths, block);
    path.limit = is_rare ? MIN(path.limit, RUNS_SOMETIMES) : path.limit;
    if (site->kind == SITE_CALL || site->kind == SITE_ALLOCATION)
        find_roles(paths, frames, site, step, &path);
    path.may_fill = site->kind == SITE_CALL ? guards_within_reach(paths, value, path.guard) : 0;
    bool is_new = value->action == DOES_NEW;
    path.part = site->kind == SITE_CALL && !is_new ? memory_part(&paths->memory, value_operand(values, value, 0)) : 0;
    for (uint32_t i = 0; site->kind == SITE_CALL && i < TRACKED_ARGUMENTS; i++) {
        uint32_t argument = value_operand(values, value, i - is_new);
        path.owners[i] = is_new && i == 0 ? OWNER_FRESH : memory_owner(&paths->memory, argument);
        path.given[i] = term_of(&paths->memory, argument);
        path.passes[i] = calls_as_written(paths, site, value) ? value_as_passed(values, argument) : PASSES_ANYTHING;
    }
    if (site->kind == SITE_CALL && path.owners[0] != 0)
        path.receiver = is_new ? step + 1 : memory_object(&paths->memory, value_operand(values, value, 0));
    return path;
}

static unsigned weight_of(const struct path *path, const struct guard *guards)
{
    return path_how_often(path, guards, SEEN_AS_OWN, 0) * HOW_OFTEN_COUNT +
           path_how_often(path, guards, SEEN_AS_FOREIGN, 0);
}

// Of several operations that a site may be, the one that runs most often counts.
static struct path either_path(const struct path *first, const struct path *next, const struct guard *guards)
{
    struct path path = weight_of(next, guards) > weight_of(first, guards) ? *next : *first;
    path.condition_count = 0;
    for (uint32_t i = 0; i < first->condition_count; i++)
        if (conditions_include(next->conditions, next->condition_count, first->conditions[i]))
            path.conditions[path.condition_count++] = first->conditions[i];
    path.has_sure_conditions =
        first->has_sure_conditions && path.condition_count == MAX(first->condition_count, next->condition_count);
    path.has_open_loop = first->has_open_loop || next->has_open_loop || first->rounds != next->rounds;
    for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++) {
        path.ruled_out[i] = first->ruled_out[i] & next->ruled_out[i];
        path.passes[i] = first->passes[i] == next->passes[i] ? first->passes[i] : PASSES_ANYTHING;
    }
    if (memcmp(first->ruled_out_together, next->ruled_out_together, sizeof path.ruled_out_together) != 0)
        memset(path.ruled_out_together, 0, sizeof path.ruled_out_together);
    return path;
}

// The step that stands for a place, or NONE when its IL lies behind different tests.
static uint32_t step_within(const struct paths *paths, struct il_range range)
{
    const struct statements *statements = paths->values.statements;
    const struct node_steps *node = &statements->nodes.items[range.frame];
    uint32_t first = statements_step_at(statements, range.frame, range.first);
    uint32_t last = statements_step_at(statements, range.frame, range.last);
    if (first == NONE || last == NONE)
        return node->call_step;
    const struct il_block *early = il_block_of(&paths->blocks, first), *late = il_block_of(&paths->blocks, last);
    return early->guard == late->guard && early->is_catch == late->is_catch ? first : node->call_step;
}

void paths_find(struct paths *paths, const struct statements *statements, const struct handles *handles,
                struct site_origins origins, const struct frame *frames, struct site *sites, uint32_t site_count)
{
    paths->guards.all.count = paths->guards.filled.count = paths->guards.emptied.count = 0;
    bool initializes = strstr(frames->name, ":.cctor(") != NULL;
    for (uint32_t i = 0; i < site_count; i++) {
        struct site *site = &sites[i];
        site->path = (struct path){NONE, (uint8_t)(initializes ? RUNS_ONCE : site->how_often),
                                   .roles = {ROLE_USUAL, ROLE_USUAL}, .rounds = 1};
        memset(site->path.passes, PASSES_ANYTHING, sizeof site->path.passes);
        memset(site->path.owners, OWNER_LASTING, sizeof site->path.owners);
    }
    if (statements->steps.count == 0)
        return;
    paths->memory = (struct memory){&paths->values, handles};
    values_build(&paths->values, statements, frames->name);
    il_blocks_build(&paths->blocks, &paths->values, handles);
    note_code(paths, origins, sites);
    guards_find(&paths->guards, &paths->blocks, &paths->memory);
    if (paths->values.is_state_machine)
        note_waits(paths);
    paths_settle_rounds(paths, origins, sites, site_count);
    LIST_RESIZE(paths->approaches, paths->blocks.all.count);
    LIST_EACH (approach, paths->approaches)
        *approach = (struct approach){.tested_at = NONE, .rounds = 1};
    paths_find_conditions(paths, frames);
    paths_rule_out(paths);
    paths_count_rounds(paths);
    mark_values(paths);
    LIST_RESIZE(paths->visits, paths->blocks.all.count);
    LIST_RESIZE(paths->answers, 2 * paths->blocks.all.count);
    memset(paths->answers.items, 0, paths->answers.count);

    const struct guard *guards = paths->guards.all.items;
    struct path *found = must_allocate((size_t)site_count + 1, sizeof *found);
    bool *has_origin = must_allocate((size_t)site_count + 1, sizeof *has_origin);
    LIST_EACH (origin, origins) {
        struct path path = path_to(paths, frames, &sites[origin->site], origin->step);
        path.has_sure_conditions = true;
        found[origin->site] = has_origin[origin->site] ? either_path(&found[origin->site], &path, guards) : path;
        has_origin[origin->site] = true;
    }
    for (uint32_t i = 0; i < site_count; i++) {
        uint32_t step = has_origin[i] ? NONE : step_within(paths, sites[i].place.within);
        sites[i].path = has_origin[i]  ? found[i]
                        : step != NONE ? path_to(paths, frames, &sites[i], step)
                                       : sites[i].path;
        // The step that stands for a place need not be the site's own.
        if (!has_origin[i]) {
            memset(sites[i].path.passes, PASSES_ANYTHING, sizeof sites[i].path.passes);
            memset(sites[i].path.ruled_out, 0, sizeof sites[i].path.ruled_out);
            memset(sites[i].path.ruled_out_together, 0, sizeof sites[i].path.ruled_out_together);
        }
        sites[i].how_often = path_how_often(&sites[i].path, guards, SEEN_AS_OWN, 0);
    }
    free(found);
    free(has_origin);
}
