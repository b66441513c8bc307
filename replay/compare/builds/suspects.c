// A method with the same code on both sides may yet cost otherwise, through what it calls. This finds those that could,
// so that the rest need not be replayed.
//
// A change in a compared callee is told of there. It reaches a direct caller only if the callee now fills, tests or
// empties other fields, and one further off only if that tests such a field, or may empty a lazy one. A change in any
// other callee reaches the nearest callers that are compared. But whether a virtual call counts depends on all that its
// targets reach.
#include "replay/compare/builds/recordings.h"
#include "replay/explain/paths/spots.h"
#include "shared/interface/rows.h"
#include "shared/support/sorted_numbers.h"

struct edge {
    struct summary *callee;
    struct summary *caller;
};

struct numbers {
    LIST_OF(uint64_t);
};

struct methods {
    LIST_OF(struct summary *);
};

// It works in the diff's graph, since a method that was told the same has the same calls in both.
struct search {
    struct call_graph *base, *diff;
    struct methods changed;     // that were told something else than on the other side
    struct methods fillers;     // of those, such as fill other fields
    struct numbers fields;      // that they do or did fill
    struct methods testers;     // that name one of those
    struct methods dispatchers; // that are not compared, and make a virtual call whose targets are known
    LIST(struct edge) edges;    // by callee
};

static struct summary *twin_of(const struct search *it, const struct summary *method)
{
    return method->partner != NULL ? method->partner : call_graph_method(it->base, method->key);
}

static bool guards_match(const struct guard *left, const struct guard *right)
{
    bool match = left->parent == right->parent && left->how_often == right->how_often && left->owner == right->owner &&
                 left->spot_count == right->spot_count && left->open_tests == right->open_tests &&
                 left->sentinel == right->sentinel && left->part == right->part;
    for (unsigned i = 0; match && i < left->spot_count; i++) {
        const struct tested_spot *a = &left->spots[i], *b = &right->spots[i];
        match =
            a->spot == b->spot && a->object == b->object && a->when_filled == b->when_filled && a->tests == b->tests;
    }
    return match;
}

// Whether a caller that does not follow them finds the same in both.
static bool effects_match(const struct summary *left, const struct summary *right)
{
    bool match = left->guard_count == right->guard_count && left->filled_count == right->filled_count &&
                 left->emptied.count == right->emptied.count && left->only_throws == right->only_throws;
    for (uint32_t i = 0; match && i < left->guard_count; i++)
        match = guards_match(&left->guards[i], &right->guards[i]);
    for (uint32_t i = 0; match && i < left->filled_count; i++)
        match = left->filled[i] == right->filled[i];
    for (uint32_t i = 0; match && i < left->emptied.count; i++)
        match = left->emptied.items[i].vacancy == right->emptied.items[i].vacancy;
    return match;
}

static bool paths_match(const struct path *left, const struct path *right)
{
    return memcmp(left, right, offsetof(struct path, has_sure_conditions)) == 0 &&
           left->surely_allocates == right->surely_allocates && left->arm == right->arm &&
           left->receiver == right->receiver;
}

static bool sites_match(const struct search *it, const struct summary_site *base, const struct summary_site *diff)
{
    bool match =
        base->kind == diff->kind && strcmp(base->name, diff->name) == 0 && base->is_followed == diff->is_followed &&
        (base->callee != NULL ? base->callee->key : 0) == (diff->callee != NULL ? diff->callee->key : 0) &&
        base->targets.count == diff->targets.count && base->has_sure_target == diff->has_sure_target &&
        paths_match(&base->path, &diff->path) && base->remarks.allowances == NULL && diff->remarks.allowances == NULL;
    for (uint32_t i = 0; match && i < base->targets.count; i++)
        match = it->base->targets.items[base->targets.first + i].method->key ==
                it->diff->targets.items[diff->targets.first + i].method->key;
    return match;
}

// Of two that have been replayed: whether a walk finds the same in both. Another compiler's flag on a class is enough
// to make their likenesses differ.
static bool summaries_match(const struct search *it, const struct summary *base, const struct summary *diff)
{
    bool match =
        base->name != NULL && diff->name != NULL && base->site_count == diff->site_count && effects_match(base, diff);
    for (uint32_t i = 0; match && i < base->site_count; i++)
        match = sites_match(it, &base->sites[i], &diff->sites[i]);
    return match;
}

static bool is_compared(const struct summary *method)
{
    return method->partner != NULL && method->partner->key == method->key;
}

static bool is_unchanged(const struct search *it, const struct summary *method)
{
    const struct summary *twin = twin_of(it, method);
    if (method->context == 0 || twin->context == 0)
        return method->context == twin->context;
    return (summaries_are_alike(twin, method) || summaries_match(it, twin, method)) && twin->key == method->key &&
           twin->is_callee == method->is_callee && (twin->partner == NULL) == (method->partner == NULL);
}

static uint64_t field_of(spot filled)
{
    return filled - filled % SPOT_SPACING;
}

static void add_fields_within(struct search *it, struct summary *method, unsigned depth)
{
    if (!summary_has_code(method) || !summary_is_met(method, depth))
        return;
    for (uint32_t i = 0; i < method->filled_count; i++)
        LIST_ADD(it->fields) = field_of(method->filled[i]);
    for (uint32_t i = 0; depth < FILL_DEPTH && i < method->site_count; i++)
        if (call_graph_follows(method->graph, method, &method->sites[i]))
            add_fields_within(it, method->sites[i].callee, depth + 1);
}

// Adds what the one fills and the other may not.
static void add_lone_fields(struct search *it, struct summary *one, struct summary *other)
{
    bool fills_more = false;
    for (uint32_t i = 0; i < one->filled_count; i++)
        fills_more |= !sorted_numbers_have(other->filled, other->filled_count, one->filled[i]);
    // A spot in a part does not say which field it is.
    for (uint32_t i = 0; fills_more && i < one->filled_count; i++)
        LIST_ADD(it->fields) = field_of(one->filled[i]);
    struct numbers kept = {0};
    for (uint32_t i = 0; i < other->site_count; i++)
        if (other->sites[i].callee != NULL && call_graph_follows(other->graph, other, &other->sites[i]))
            LIST_ADD(kept) = other->sites[i].callee->key;
    LIST_SORT(kept, compare_u64);
    one->graph->searches++;
    for (uint32_t i = 0; i < one->site_count; i++) {
        struct summary *callee = one->sites[i].callee;
        if (callee != NULL && call_graph_follows(one->graph, one, &one->sites[i]) &&
            !sorted_numbers_have(kept.items, kept.count, callee->key))
            add_fields_within(it, callee, 2);
    }
    LIST_FREE(kept);
}

static bool weigh_change(void *state, uint32_t number, struct error *error)
{
    (void)error;
    struct search *it = state;
    struct summary *method = it->changed.items[number], *twin = twin_of(it, method);
    // A method with no code has no sites, and fills nothing.
    summary_has_code(method);
    summary_has_code(twin);
    uint32_t before = it->fields.count;
    add_lone_fields(it, method, twin);
    add_lone_fields(it, twin, method);
    if (it->fields.count > before)
        LIST_ADD(it->fillers) = method;
    return true;
}

static bool has_call_targets(const struct context *context)
{
    const struct interface_layout *layout = layout_for_context(context, &(struct error){0});
    return layout != NULL && packet_named(layout, context, "callTargets").map.count > 0;
}

static bool read_calls(void *state, struct entry *entry, struct error *error)
{
    (void)error;
    struct search *it = state;
    const struct notes *notes = &entry->context.notes;
    struct summary *caller = NULL;
    struct method_definition each;
    for (struct span rest = notes->sections[NOTE_DEFINITIONS]; definitions_next(notes, &rest, &each);) {
        struct summary *method = call_graph_method(it->diff, method_key(&each));
        if (caller != NULL)
            LIST_ADD(it->edges) = (struct edge){method, caller};
        caller = caller != NULL ? caller : method;
    }
    if (caller != NULL && !is_compared(caller) && has_call_targets(&entry->context))
        LIST_ADD(it->dispatchers) = caller;
    uint64_t handle;
    const char *name;
    for (struct span rest = notes->sections[NOTE_MEMBER_NAMES];
         caller != NULL && class_names_next(&rest, &handle, &name);) {
        if (sorted_numbers_have(it->fields.items, it->fields.count, spot_of_named_field(name))) {
            LIST_ADD(it->testers) = caller;
            break;
        }
    }
    return true;
}

static int by_callee(const void *left, const void *right)
{
    return ORDER(((const struct edge *)left)->callee->key, ((const struct edge *)right)->callee->key);
}

// Those that this search has not yet met.
static void add_callers(const struct search *it, struct methods *found, const struct summary *callee)
{
    const struct edge *edge = it->edges.items, *end = edge + it->edges.count;
    for (const struct edge *high = end; edge < high;) {
        const struct edge *middle = edge + (high - edge) / 2;
        if (middle->callee->key < callee->key)
            edge = middle + 1;
        else
            high = middle;
    }
    for (; edge < end && edge->callee == callee; edge++)
        if (summary_is_met(edge->caller, 0))
            LIST_ADD(*found) = edge->caller;
}

static bool has_lazy_field(const struct summary *method)
{
    for (uint32_t i = 0; i < method->guard_count; i++)
        if (method->guards[i].spot_count > 0 && guard_is_lazy(&method->guards[i]))
            return true;
    return false;
}

// What fills a lazy field runs in each call of a method that empties it, which may be two calls away.
static void add_affected_callers(struct search *it)
{
    uint32_t end = it->changed.count;
    it->diff->searches++;
    for (uint32_t i = 0; i < end; i++)
        if (has_lazy_field(it->changed.items[i]))
            add_callers(it, &it->changed, it->changed.items[i]);
    for (uint32_t i = end, near = it->changed.count; i < near; i++)
        add_callers(it, &it->changed, it->changed.items[i]);
    for (uint32_t i = 0; i < end; i++)
        if (!effects_match(twin_of(it, it->changed.items[i]), it->changed.items[i]))
            add_callers(it, &it->changed, it->changed.items[i]);
}

// Those of the candidates that the latest search has met.
static void add_met(struct search *it, const struct methods *candidates)
{
    LIST_EACH (method, *candidates)
        if ((*method)->search == it->diff->searches)
            LIST_ADD(it->changed) = *method;
}

static void add_affected_testers(struct search *it)
{
    struct methods near = {0};
    it->diff->searches++;
    LIST_EACH (filler, it->fillers)
        add_callers(it, &near, *filler);
    for (uint32_t depth = 1, at = 0; depth < FILL_DEPTH; depth++)
        for (uint32_t end = near.count; at < end; at++)
            add_callers(it, &near, near.items[at]);
    add_met(it, &it->testers);
    LIST_FREE(near);
}

static void add_affected_dispatchers(struct search *it)
{
    struct methods above = {0};
    it->diff->searches++;
    LIST_EACH (method, it->changed)
        add_callers(it, &above, *method);
    for (uint32_t i = 0; i < above.count; i++)
        add_callers(it, &above, above.items[i]);
    add_met(it, &it->dispatchers);
    LIST_FREE(above);
}

static void mark_callers(struct search *it)
{
    it->diff->searches++;
    for (uint32_t i = 0; i < it->changed.count; i++) {
        struct summary *method = it->changed.items[i];
        method->is_suspect = true;
        if (!is_compared(method))
            add_callers(it, &it->changed, method);
    }
}

enum pool_ending find_suspects(struct pipeline *pipeline, struct error *error)
{
    struct search it = {pipeline->circumstances->graphs[SIDE_BASE], pipeline->circumstances->graphs[SIDE_DIFF],
                        .changed = {0}};
    LIST_EACH (method, it.base->methods)
        if ((*method)->context != 0)
            call_graph_method(it.diff, (*method)->key);
    LIST_EACH (method, it.diff->methods)
        if (!is_unchanged(&it, *method))
            LIST_ADD(it.changed) = *method;
    enum pool_ending ending = pipeline_with_callees(pipeline, it.changed.count, weigh_change, &it, error);
    LIST_SORT(it.fields, compare_u64);
    if (ending == POOL_FINISHED && it.changed.count > 0 &&
        !reader_visit(&pipeline->sources[SIDE_DIFF].inputs, (struct reader_options){.warn = warning_ignore}, read_calls,
                      &it, NULL, error))
        ending = POOL_FAILED;
    LIST_SORT(it.edges, by_callee);
    add_affected_callers(&it);
    add_affected_testers(&it);
    add_affected_dispatchers(&it);
    mark_callers(&it);
    LIST_FREE(it.changed);
    LIST_FREE(it.fillers);
    LIST_FREE(it.fields);
    LIST_FREE(it.testers);
    LIST_FREE(it.dispatchers);
    LIST_FREE(it.edges);
    return ending;
}
