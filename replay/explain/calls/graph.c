#include "replay/explain/calls/graph.h"

#include <sys/param.h>

#include "replay/explain/paths/known_methods.h"
#include "replay/explain/paths/spots.h"
#include "replay/explain/rules/rules.h"
#include "shared/format/origin.h"
#include "shared/support/sorted_numbers.h"

struct summary *call_graph_method(struct call_graph *graph, uint64_t key)
{
    struct summary **method = digest_table_at_number(&graph->by_key, key, sizeof(struct summary *));
    if (*method == NULL) {
        LIST_ADD(graph->methods) = *method = must_allocate(1, sizeof **method);
        **method = (struct summary){.graph = graph, .key = key};
    }
    return *method;
}

static struct summary *named_method(struct call_graph *graph, uint64_t key, const char *name)
{
    struct summary *callee = call_graph_method(graph, key);
    if (!callee->was_named) {
        callee->was_named = true;
        callee->is_known_method = known_method(name) != NULL;
    }
    return callee;
}

struct summary *call_graph_callee(struct call_graph *graph, const struct site *site)
{
    return site->callee_key != 0 ? named_method(graph, site->callee_key, site->name) : NULL;
}

static bool is_iterator(const char *type, size_t length)
{
    return memmem(type, length, ">d__", strlen(">d__")) != NULL;
}

struct summary *call_graph_iterator_body(const struct call_graph *graph, const char *type)
{
    size_t length = strcspn(type, "[");
    AUTO_FREE char *name = is_iterator(type, length) ? must_format("%.*s", (int)length, type) : NULL;
    const struct string_row *row = name != NULL ? string_table_find(&graph->iterators, name) : NULL;
    struct summary *body = row != NULL ? *(struct summary **)row->value : NULL;
    return summary_has_code(body) ? body : NULL;
}

static void note_iterator(struct summary *method, const char *name)
{
    size_t length = strcspn(name, "[:");
    if (!is_iterator(name, length) || strstr(name, ":MoveNext(") == NULL)
        return;
    AUTO_FREE char *type = must_format("%.*s", (int)length, name);
    struct string_row *row = string_table_add(&method->graph->iterators, type);
    if (row->count == 1)
        *(struct summary **)string_row_value(row, sizeof(struct summary *)) = method;
}

static bool take_context(struct summary *method, const struct context *context, uint64_t number)
{
    int merit =
        context->notes.header.ending == ENDING_RETURNED ? tier_merit((enum tier)context->notes.header.tier) : -1;
    if (method->context == 0 || merit > method->merit) {
        method->context = number;
        method->merit = merit;
        method->name = NULL;
        method->is_callee = notes_following(&context->notes) == FOLLOWING_CALLEE;
        method->likeness = notes_likeness(&context->notes).hash;
        note_iterator(method, notes_text(&context->notes, NOTE_METHOD_NAME));
    }
    return merit == method->merit;
}

void call_graph_offer(struct call_graph *graph, const struct context *context, uint64_t number)
{
    struct method_definition definition;
    if (definition_of_compiled(&context->notes, &definition))
        take_context(call_graph_method(graph, method_key(&definition)), context, number);
}

static const char *kept_text(struct call_graph *graph, const char *text)
{
    return string_table_add(&graph->texts, text)->text;
}

struct summary_site call_graph_summarize(struct call_graph *graph, const struct explanation *explanation,
                                         const struct site *site)
{
    struct profile targets = {graph->targets.count, site->targets.count};
    for (uint32_t i = 0; i < targets.count; i++) {
        const struct seen_target *it = &explanation->targets[site->targets.first + i];
        LIST_ADD(graph->targets) =
            (struct call_target){kept_text(graph, it->name), named_method(graph, it->key, it->name)};
    }
    return (struct summary_site){
        .name = kept_text(graph, site->name),
        .callee = call_graph_callee(graph, site),
        .targets = targets,
        .has_sure_target = site->has_sure_target,
        .id = site->id,
        .path = site->path,
        .turn = site->turn,
        .share = site->share,
        .remarks = site->remarks,
        .bytes = site->bytes,
        .kind = (uint8_t)site->kind,
        .form = (uint8_t)site->form,
        .dispatch = (uint8_t)site->dispatch,
    };
}

// Most of the framework can be reached through its side paths and its initialisers, and neither counts. But a call
// behind a test may be what fills the tested field.
static bool is_worth_following(const struct guard *guards, const struct path *path)
{
    bool may_fill = path->may_fill & 1;
    for (uint32_t at = path->guard; at != NONE; at = guards[at].parent) {
        if (guards[at].how_often == RUNS_ONCE && guards[at].owner == OWNER_LASTING)
            return false;
        may_fill |= guards[at].how_often == RUNS_SOMETIMES;
    }
    return may_fill || (path->roles[SEEN_AS_FOREIGN] != ROLE_ASIDE && runs_often(path->limit));
}

static void *copy_of(void *old, const void *items, size_t count, size_t size)
{
    free(old);
    return count > 0 ? memcpy(must_allocate(count, size), items, count * size) : NULL;
}

static void summarize(struct summary *method, const struct explanation *explanation)
{
    struct call_graph *graph = method->graph;
    bool keeps_costs = !method->is_callee || (graph->rules != NULL && graph->rules->is_for_check);
    struct distinct_sites sites = explanation_distinct_sites(explanation, true);
    method->sites = must_resize(method->sites, sites.count, sizeof *method->sites);
    method->site_count = method->heeded_arguments = 0;
    method->zeroed_bytes = explanation->prolog_zeroed_bytes;
    LIST_EACH (site, sites) {
        method->zeroed_bytes += (*site)->kind == SITE_ZEROING && !(*site)->in_prolog ? (*site)->bytes : 0;
        if (!keeps_costs && (*site)->kind > SITE_ALLOCATION)
            continue;
        struct summary_site *own = &method->sites[method->site_count++];
        *own = call_graph_summarize(graph, explanation, *site);
        own->is_followed = is_worth_following(explanation->guards, &own->path);
        for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++)
            if ((own->path.ruled_out[i] | own->path.ruled_out_together[i]) != 0 ||
                memchr(own->path.passes, (int)(PASSES_ARGUMENT + i), TRACKED_ARGUMENTS))
                method->heeded_arguments |= (uint8_t)(1U << i);
    }
    LIST_FREE(sites);
    method->name = kept_text(graph, explanation->frames->name);
    method->assembly = kept_text(graph, explanation->frames->assembly);
    method->guards = copy_of(method->guards, explanation->guards, explanation->guard_count, sizeof(struct guard));
    method->filled = copy_of(method->filled, explanation->filled, explanation->filled_count, sizeof(spot));
    method->emptied = explanation->emptied;
    method->only_throws = explanation->only_throws;
    method->guard_count = explanation->guard_count;
    method->filled_count = explanation->filled_count;
}

void call_graph_add(struct call_graph *graph, const struct explanation *explanation, const struct work_result *work)
{
    struct summary *method = call_graph_method(graph, explanation->key);
    if (explanation->key == 0 || !take_context(method, work->context, work->number) || method->name != NULL)
        return;
    rulebook_remark(graph->rules, explanation);
    summarize(method, explanation);
    struct summary *twin = graph->twin != NULL ? call_graph_method(graph->twin, explanation->key) : NULL;
    if (twin != NULL && twin->name == NULL && summaries_are_alike(method, twin))
        summarize(twin, explanation);
}

static void take_from_framework(struct summary *method)
{
    struct span packed = framework_find(method->graph->framework, method->key);
    struct explanation explanation;
    method->was_sought = true;
    if (explanation_unpack(&packed, &explanation)) {
        method->is_callee = true;
        rulebook_remark(method->graph->rules, &explanation);
        summarize(method, &explanation);
        explanation_free(&explanation);
    }
}

bool summary_has_code(struct summary *method)
{
    if (method == NULL || method->is_known_method)
        return false;
    if (method->name != NULL || method->was_sought)
        return method->name != NULL;
    if (method->context == 0 && method->graph->framework != NULL) {
        take_from_framework(method);
    } else if (method->context != 0 && method->graph->is_lazy) {
        call_graph_need(method);
        method->graph->misses++;
    }
    return method->name != NULL;
}

bool summaries_are_alike(const struct summary *left, const struct summary *right)
{
    static const struct identity none;
    return memcmp(&left->likeness, &right->likeness, sizeof none) == 0 &&
           memcmp(&left->likeness, &none, sizeof none) != 0;
}

bool summary_is_met(struct summary *method, uint32_t depth)
{
    if (method->search == method->graph->searches && method->depth <= depth)
        return false;
    method->search = method->graph->searches;
    method->depth = depth;
    return true;
}

bool summary_fills(const struct summary *method, spot field)
{
    return sorted_numbers_have(method->filled, method->filled_count, field);
}

// It keeps to the calls that are followed, so that the answer does not depend on what else has been explained.
static void fill_by(struct call_graph *graph, struct guard *guard, struct summary *method, uint32_t depth)
{
    if (!summary_has_code(method) || !summary_is_met(method, depth))
        return;
    for (uint32_t i = 0; i < guard->spot_count; i++)
        if (summary_fills(method, guard->spots[i].spot))
            guard_fill(guard, guard->spots[i].spot);
    for (uint32_t i = 0; depth < FILL_DEPTH && i < method->site_count; i++)
        if (method->sites[i].callee != NULL && call_graph_follows(graph, method, &method->sites[i]))
            fill_by(graph, guard, method->sites[i].callee, depth + 1);
}

// The method has the holder of the tested object, and so may fill the same field in another part.
static void fill_part_by(struct call_graph *graph, struct guard *guard, struct summary *method, uint32_t depth)
{
    if (!summary_has_code(method) || !summary_is_met(method, depth))
        return;
    for (uint32_t i = 0; i < guard->spot_count; i++)
        if (summary_fills(method, spot_in_part(guard->spots[i].spot, guard->part)))
            guard_fill(guard, guard->spots[i].spot);
    for (uint32_t i = 0; depth < FILL_DEPTH && i < method->site_count; i++) {
        const struct summary_site *call = &method->sites[i];
        if (call->callee == NULL || !call_graph_follows(graph, method, call))
            continue;
        // The callee may have been met for another part.
        graph->searches += call->path.part == guard->part;
        (call->path.part == guard->part ? fill_by : fill_part_by)(graph, guard, call->callee, depth + 1);
    }
}

bool summary_leads_to_fill(struct summary *method, spot field)
{
    struct guard guard = {.how_often = RUNS_IN_LOOP, .spot_count = 1, .spots = {{field, .when_filled = RUNS_ONCE}}};
    if (method != NULL) {
        method->graph->searches++;
        fill_by(method->graph, &guard, method, FILL_DEPTH - 1);
    }
    return guard.how_often == RUNS_ONCE;
}

static void settle_call(struct call_graph *graph, struct guard *guards, const struct path *path, struct summary *callee)
{
    if (path->ends_guarded_code && summary_has_code(callee) && callee->only_throws)
        guards[path->guard].how_often = MIN(guards[path->guard].how_often, RUNS_SOMETIMES);
    for (uint32_t at = path->guard, bit = 0; at != NONE && bit < TRACKED_GUARDS; at = guards[at].parent, bit++) {
        graph->searches++;
        if ((path->may_fill >> bit & 1) && guards[at].how_often == RUNS_IN_LOOP)
            (path->may_fill >> (TRACKED_GUARDS + bit) & 1 ? fill_part_by : fill_by)(graph, &guards[at], callee, 1);
    }
}

// It frees the list.
static void settle_paths(struct call_graph *graph, const struct summary *method, struct linked_paths *paths)
{
    LIST_EACH (each, *paths) {
        each->path->emptied = 0;
        if (each->callee != NULL)
            settle_call(graph, method->guards, each->path, each->callee);
    }
    call_graph_find_refills(method, paths);
    LIST_FREE(*paths);
}

void call_graph_settle(struct call_graph *graph, struct explanation *explanation)
{
    struct site *sites = explanation->sites, *end = sites + explanation->site_count;
    rulebook_remark(graph->rules, explanation);
    struct linked_paths paths = {0};
    for (struct site *site = sites; site < end; site++)
        if (!site->only_throws)
            LIST_ADD(paths) = (struct linked_path){&site->path, call_graph_callee(graph, site)};
    settle_paths(graph,
                 &(struct summary){.guards = explanation->guards,
                                   .guard_count = explanation->guard_count,
                                   .filled = explanation->filled,
                                   .filled_count = explanation->filled_count,
                                   .emptied = explanation->emptied},
                 &paths);
    for (struct site *site = sites; site < end; site++)
        site->how_often = path_how_often(&site->path, explanation->guards, SEEN_AS_OWN, 0);
}

void call_graph_settle_summary(struct call_graph *graph, struct summary *summary)
{
    if (summary->is_settled)
        return;
    uint32_t misses = graph->misses;
    struct guard *guards = copy_of(NULL, summary->guards, summary->guard_count, sizeof *guards);
    struct linked_paths paths = {0};
    for (struct summary_site *site = summary->sites; site != NULL && site < summary->sites + summary->site_count;
         site++)
        LIST_ADD(paths) =
            (struct linked_path){&site->path, call_graph_follows(graph, summary, site) ? site->callee : NULL};
    struct summary trial = *summary;
    trial.guards = guards;
    settle_paths(graph, &trial, &paths);
    summary->is_settled = graph->misses == misses;
    if (summary->is_settled && guards != NULL)
        memcpy(summary->guards, guards, summary->guard_count * sizeof *guards);
    free(guards);
}

void call_graph_free(struct call_graph *graph)
{
    LIST_EACH (method, graph->methods) {
        free((*method)->sites);
        free((*method)->guards);
        free((*method)->filled);
        free(*method);
    }
    LIST_FREE(graph->methods);
    LIST_FREE(graph->targets);
    free(graph->by_key.slots);
    string_table_free(&graph->iterators);
    LIST_FREE(graph->needed);
    string_table_free(&graph->texts);
    string_table_free(&graph->own_assemblies);
    *graph = (struct call_graph){0};
}
