#include "replay/explain/calls/reach.h"

#include <sys/param.h>

#include "replay/explain/paths/known_methods.h"
#include "replay/explain/rules/rules.h"

enum {
    RARE_VISIT_LIMIT = 64, // in the search for an example of what is allocated rarely
};

void reach_begin_at(struct reach *reach, struct call_graph *graph, struct summary *method)
{
    reach->graph = graph;
    reach->visits.count = 0;
    LIST_ADD(reach->visits) = (struct visit){method, .call = {.visit = NONE, .how_often = RUNS_EVERY_CALL}};
    memset(reach->visits.items->passes, PASSES_ANYTHING, TRACKED_ARGUMENTS);
}

void reach_begin(struct reach *reach, struct call_graph *graph, const struct explanation *explanation)
{
    reach->start = (struct summary){.key = explanation->key,
                                    .assembly = string_table_add(&graph->texts, explanation->frames->assembly)->text,
                                    .guards = explanation->guards};
    reach_begin_at(reach, graph, &reach->start);
}

bool reach_is_own(const struct reach *reach, const struct summary *method)
{
    const struct call_graph *graph = reach->graph;
    return method->assembly == reach->visits.items->method->assembly ||
           (graph->joins_own_assemblies && !reach->is_probe &&
            string_table_find(&graph->own_assemblies, method->assembly) != NULL);
}

static enum viewpoint viewpoint_of(const struct reach *reach, const struct visit *visit)
{
    return reach_is_own(reach, visit->method) ? SEEN_AS_OWN : SEEN_AS_FOREIGN;
}

static enum how_often combined(enum how_often outer, enum how_often inner)
{
    return runs_often(outer) && runs_often(inner) ? MAX(outer, inner) : MIN(outer, inner);
}

struct sight reach_see(const struct reach *reach, uint32_t number, struct summary_site site)
{
    const struct visit *visit = &reach->visits.items[number];
    site.path.emptied = site.path.emptied != 0 ? site.path.emptied : visit->call.site.path.emptied;
    enum how_often own =
        path_how_often(&site.path, visit->method->guards, viewpoint_of(reach, visit), visit->fresh_arguments);
    if ((visit->results_only && !site.path.is_returned) || path_is_ruled_out(&site.path, visit->passes))
        own = MIN(own, RUNS_SOMETIMES);
    site.remarks = remarks_within(visit->call.site.remarks, site.remarks);
    return (struct sight){site, number, combined(visit->call.how_often, own)};
}

uint8_t reach_constant(const struct reach *reach, const struct sight *call, unsigned argument)
{
    uint8_t passed = call->site.path.passes[argument];
    if (passed == PASSES_ANYTHING || !(call->site.callee->heeded_arguments >> argument & 1))
        return PASSES_ANYTHING;
    return passed < PASSES_ARGUMENT ? passed : reach->visits.items[call->visit].passes[passed - PASSES_ARGUMENT];
}

static struct visit visit_by(const struct reach *reach, const struct sight *call)
{
    const struct visit *caller = &reach->visits.items[call->visit];
    const struct path *path = &call->site.path;
    struct visit visit = {call->site.callee, *call,
                          .results_only =
                              caller->results_only || path->roles[viewpoint_of(reach, caller)] == ROLE_RESULT};
    for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++) {
        if (path->owners[i] == OWNER_FRESH || caller->fresh_arguments >> path->owners[i] & 1)
            visit.fresh_arguments |= (uint8_t)(1U << i);
        visit.passes[i] = reach_constant(reach, call, i);
    }
    return visit;
}

static uint32_t add_visit(struct reach *reach, const struct visit *visit)
{
    call_graph_settle_summary(reach->graph, visit->method);
    LIST_ADD(reach->visits) = *visit;
    return reach->visits.count - 1;
}

uint32_t reach_enter(struct reach *reach, const struct sight *call)
{
    struct visit visit = visit_by(reach, call);
    return add_visit(reach, &visit);
}

// What a call gives back tells its reader more than what it needed on the way.
static unsigned weight_of(const struct reach *reach, const struct sight *sight)
{
    bool is_result = true;
    for (const struct sight *at = sight; at->visit != NONE && at->visit > 0; at = &reach->visits.items[at->visit].call)
        is_result &= at->site.path.is_returned;
    return 4 * MIN(sight->how_often, RUNS_EVERY_CALL) + 2 * is_result + (sight->how_often == RUNS_IN_LOOP);
}

const struct rule *allowance_of(const struct sight *sight)
{
    return remarks_allowing(sight->site.remarks, CHANGE_ALLOCATION);
}

static void add_allocation(struct reach *reach, struct sight sight)
{
    struct sights *all = &reach->allocations;
    uint32_t at = 0;
    while (at < all->count &&
           (all->items[at].site.name != sight.site.name || allowance_of(&all->items[at]) != allowance_of(&sight)))
        at++;
    if (at < all->count && all->items[at].how_often >= sight.how_often)
        return;
    if (at == all->count)
        LIST_ADD(*all) = sight;
    for (unsigned weight = weight_of(reach, &sight); at > 0 && weight_of(reach, &all->items[at - 1]) < weight; at--)
        all->items[at] = all->items[at - 1];
    all->items[at] = sight;
}

// It is as if the callee's code were that one allocation.
static void add_known(struct reach *reach, struct sight call, const struct known_method *known)
{
    if (known->type == NULL)
        return;
    LIST_ADD(reach->visits) = (struct visit){.call = call};
    struct summary_site site = {.name = string_table_add(&reach->graph->texts, known->type)->text,
                                .id = call.site.id,
                                .path.is_returned = true,
                                .remarks = call.site.remarks,
                                .kind = SITE_ALLOCATION,
                                .form = (uint8_t)known->form};
    enum how_often own = call.site.path.surely_allocates ? RUNS_EVERY_CALL : known->how_often;
    add_allocation(reach, (struct sight){site, reach->visits.count - 1, combined(call.how_often, own)});
}

static unsigned manner_of(const struct visit *visit)
{
    return 2U * (allowance_of(&visit->call) != NULL) + visit->results_only;
}

// Forgets the constants that the walk's earlier visits did not have, and those visits if they had any other.
static void join_constants(const struct reach *reach, struct visit *visit)
{
    struct walk_marks *marks = &visit->method->marks[reach->is_probe];
    bool starts_anew = marks->walk != reach->walk;
    for (unsigned i = 0; marks->walk == reach->walk && i < TRACKED_ARGUMENTS; i++) {
        if (visit->passes[i] != marks->passes[i]) {
            starts_anew |= marks->passes[i] != PASSES_ANYTHING;
            visit->passes[i] = PASSES_ANYTHING;
        }
    }
    if (starts_anew)
        memset(marks->seen, 0, sizeof marks->seen);
    memcpy(marks->passes, visit->passes, TRACKED_ARGUMENTS);
}

// A method is visited again only where more of it could count than in its last visit.
static bool is_news(const struct reach *reach, struct visit *visit)
{
    const struct walk_marks *marks = &visit->method->marks[reach->is_probe];
    if (marks->walk == reach->walk && !runs_often(visit->call.how_often))
        return false;
    join_constants(reach, visit);
    uint8_t seen = marks->seen[visit->call.how_often][manner_of(visit)];
    return seen == 0 || (visit->fresh_arguments & ~seen) != 0;
}

static struct sight call_of_target(const struct reach *reach, struct sight call, uint32_t index)
{
    struct call_target target = reach->graph->targets.items[call.site.targets.first + index];
    call.site.name = target.name;
    call.site.callee = target.method;
    call.site.targets.count = 0;
    return call;
}

// NOLINTBEGIN(misc-no-recursion): a probe starts no other.
// Each is judged as a method of another assembly is, since nothing says that it is the one that runs.
static bool all_targets_allocate(const struct reach *reach, struct sight call)
{
    struct reach probe = {.is_probe = true};
    bool all = true;
    for (uint32_t i = 0; all && i < call.site.targets.count; i++) {
        struct summary_site target = call_of_target(reach, call, i).site;
        target = (struct summary_site){target.name, target.callee, .path.roles = {ROLE_USUAL, ROLE_USUAL}};
        memset(target.path.owners, OWNER_LASTING, sizeof target.path.owners);
        memcpy(target.path.passes, call.site.path.passes, sizeof target.path.passes);
        reach_begin_at(&probe, reach->graph, &probe.start);
        reach_follow(&probe, (struct sight){target, 0, RUNS_EVERY_CALL},
                     (struct following_rules){.most_types = 1, .skips_rare = true});
        all = probe.allocations.count > 0 && runs_often(probe.allocations.items->how_often);
    }
    reach_free(&probe);
    return all;
}

static void take_call(struct reach *reach, struct sight call, struct following_rules rules);

static void take_virtual_call(struct reach *reach, struct sight call, struct following_rules rules)
{
    bool is_followed = call.site.has_sure_target ||
                       (runs_often(call.how_often) &&
                        (reach->is_probe ? call.site.targets.count == 1 : all_targets_allocate(reach, call)));
    for (uint32_t i = 0; is_followed && i < call.site.targets.count; i++)
        take_call(reach, call_of_target(reach, call, i), rules);
    if (!call.site.has_sure_target)
        LIST_ADD(reach->unfollowed) = call;
}

static void take_call(struct reach *reach, struct sight call, struct following_rules rules)
{
    struct summary *callee = call.site.callee;
    const struct known_method *known = known_method(call.site.name);
    if (known_to_throw(call.site.name))
        return;
    if (known != NULL) {
        add_known(reach, call, known);
    } else if (call.visit > 0 &&
               !call_graph_follows(reach->graph, reach->visits.items[call.visit].method, &call.site)) {
        reach->side_paths++;
    } else if (call.site.targets.count > 0) {
        take_virtual_call(reach, call, rules);
    } else if (!summary_has_code(callee)) {
        LIST_ADD(reach->unfollowed) = call;
    } else if (callee->key != reach->visits.items->method->key &&
               !(rules.stops_at_compared && callee->partner != NULL)) {
        struct visit visit = visit_by(reach, &call);
        if (!is_news(reach, &visit))
            return;
        struct walk_marks *marks = &callee->marks[reach->is_probe];
        marks->walk = reach->walk;
        marks->seen[call.how_often][manner_of(&visit)] |= visit.fresh_arguments | 1U << TRACKED_ARGUMENTS;
        add_visit(reach, &visit);
    }
}

// Breadth first, so that chains are short. With `often`, rare calls wait.
static void spread(struct reach *reach, uint32_t first, struct following_rules rules, bool often)
{
    for (uint32_t number = first; number < reach->visits.count; number++) {
        const struct summary *method = reach->visits.items[number].method;
        if (often ? rules.most_types > 0 && reach->allocations.count >= rules.most_types
                  : reach->allocations.count > 0 || number - first == RARE_VISIT_LIMIT) {
            reach->side_paths += !often && reach->allocations.count == 0 ? reach->visits.count - number : 0;
            return;
        }
        for (uint32_t i = 0; method != NULL && i < method->site_count; i++) {
            if (method->sites[i].kind > SITE_ALLOCATION)
                continue;
            struct sight sight = reach_see(reach, number, method->sites[i]);
            if (often && !runs_often(sight.how_often))
                LIST_ADD(reach->rare) = sight;
            else if (sight.site.kind == SITE_ALLOCATION)
                add_allocation(reach, sight);
            else
                take_call(reach, sight, rules);
        }
    }
}

void reach_follow(struct reach *reach, struct sight call, struct following_rules rules)
{
    reach->allocations.count = reach->unfollowed.count = reach->rare.count = reach->side_paths = 0;
    reach->walk = ++reach->graph->walks;
    uint32_t first = reach->visits.count;
    take_call(reach, call, rules);
    spread(reach, first, rules, runs_often(call.how_often));
    if (!rules.skips_rare && (reach->allocations.count == 0 || !runs_often(reach->allocations.items->how_often))) {
        first = reach->visits.count;
        LIST_EACH (sight, reach->rare) {
            if (sight->site.kind == SITE_ALLOCATION)
                add_allocation(reach, *sight);
            else
                take_call(reach, *sight, rules);
        }
        spread(reach, first, rules, false);
    }
    while (reach->allocations.count > 1 &&
           !runs_often(reach->allocations.items[reach->allocations.count - 1].how_often))
        reach->allocations.count--;
}
// NOLINTEND(misc-no-recursion)

struct place chain_to_own_code(struct chain *chain, const struct explanation *explanation, struct place place)
{
    const struct frame *frames = explanation->frames;
    while (strcmp(frames[holder_of(&place)].assembly, frames->assembly) != 0) {
        LIST_ADD(*chain) = frames[holder_of(&place)].name;
        bool is_held = holder_of(&place) == place.within.frame;
        place = is_held ? frame_place(&frames[place.within.frame]) : (struct place){place.within, place.within};
    }
    for (uint32_t i = 0; i < chain->count / 2; i++) {
        const char *outer = chain->items[chain->count - 1 - i];
        chain->items[chain->count - 1 - i] = chain->items[i];
        chain->items[i] = outer;
    }
    return place;
}

struct site sight_as_site(const struct reach *reach, const struct explanation *explanation, const struct site *call,
                          const struct sight *sight, struct chain *chain)
{
    for (uint32_t at = sight->visit; at > 0; at = reach->visits.items[at].call.visit)
        LIST_ADD(*chain) = reach->visits.items[at].call.site.name;
    struct place place = chain_to_own_code(chain, explanation, call->place);
    const struct summary_site *own = &sight->site;
    return (struct site){.kind = own->kind,
                         .offset = call->offset,
                         .instruction = call->instruction,
                         .place = place,
                         .in_loop = call->in_loop,
                         .name = own->name,
                         .form = own->form,
                         .dispatch = own->dispatch,
                         .reason = "",
                         .helper = "",
                         .samples = call->samples,
                         .callee_samples = call->callee_samples,
                         .how_often = sight->how_often,
                         .bytes = own->bytes,
                         .remarks = own->remarks,
                         .id = hash_pair(call->id, own->id)};
}

void reach_free(struct reach *reach)
{
    LIST_FREE(reach->visits);
    LIST_FREE(reach->allocations);
    LIST_FREE(reach->unfollowed);
    LIST_FREE(reach->rare);
}
