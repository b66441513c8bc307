#include "replay/explain/rules/findings.h"

#include "replay/explain/paths/known_methods.h"

#define CALLS (1U << CHANGE_CALL | 1U << CHANGE_INDIRECT_CALL)

struct search {
    struct found_sites *found;
    uint32_t first; // of those that the callees gave
    const struct explanation *explanation;
    const struct site *root;
    bool enters_itself;
    struct reach reach;
};

static enum change_kind kind_of(const struct summary_site *site)
{
    return site_change_kind(&(struct site){.kind = site->kind, .dispatch = site->dispatch});
}

static bool has_like(const struct search *it, const struct sight *sight, bool is_unfollowed)
{
    enum change_kind kind = is_unfollowed ? CHANGE_ALLOCATION : kind_of(&sight->site);
    for (uint32_t i = it->first; i < it->found->count; i++) {
        const struct found_site *other = &it->found->items[i];
        // A call that is known to allocate needs no word on what else it may.
        if ((other->is_unfollowed ? is_unfollowed : site_change_kind(&other->site) == kind) &&
            remarks_allowing(other->site.remarks, kind) == remarks_allowing(sight->site.remarks, kind))
            return true;
    }
    return false;
}

static void add_sight(struct search *it, const struct sight *sight, bool is_unfollowed)
{
    if (!runs_often(sight->how_often) || has_like(it, sight, is_unfollowed))
        return;
    struct found_site found = {.root = it->root, .is_unfollowed = is_unfollowed};
    found.site = sight_as_site(&it->reach, it->explanation, it->root, sight, &found.through);
    LIST_ADD(*it->found) = found;
}

static struct sight begin(struct search *it, struct call_graph *graph)
{
    reach_begin(&it->reach, graph, it->explanation);
    it->reach.start.key = it->enters_itself ? 0 : it->reach.start.key;
    return reach_see(&it->reach, 0, call_graph_summarize(graph, it->explanation, it->root));
}

static void find_allocations(struct search *it, struct sight call)
{
    reach_follow(&it->reach, call, (struct following_rules){.skips_rare = true});
    LIST_EACH (sight, it->reach.allocations)
        add_sight(it, sight, false);
    LIST_EACH (sight, it->reach.unfollowed)
        add_sight(it, sight, true);
}

// A callee is entered again when other things are allowed on the way to it, or it has other new objects.
static void enter_own_callee(struct search *it, const struct sight *call, struct string_table *entered)
{
    struct summary *callee = call->site.callee;
    bool has_code = summary_has_code(callee);
    if (call->site.dispatch != DISPATCH_DIRECT || (!has_code && !is_framework_name(call->site.name)))
        add_sight(it, call, true);
    if (!has_code || !reach_is_own(&it->reach, callee) || callee->key == it->reach.start.key)
        return;
    unsigned allowed = 0;
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        allowed |= (remarks_allowing(call->site.remarks, kind) != NULL ? 1U : 0) << kind;
    uint32_t visit = reach_enter(&it->reach, call);
    size_t count = entered->count;
    string_table_printf(entered, "%p %x %x", (const void *)callee, allowed,
                        it->reach.visits.items[visit].fresh_arguments);
    it->reach.visits.count -= entered->count == count;
}

static void find_other_kinds(struct search *it, struct sight call, unsigned kinds)
{
    AUTO_FREE_BY(string_table_free) struct string_table entered = {0};
    enter_own_callee(it, &call, &entered);
    for (uint32_t visit = 1; visit < it->reach.visits.count; visit++) {
        const struct summary *method = it->reach.visits.items[visit].method;
        for (uint32_t i = 0; i < method->site_count; i++) {
            struct sight sight = reach_see(&it->reach, visit, method->sites[i]);
            if (kinds & 1U << kind_of(&sight.site))
                add_sight(it, &sight, false);
            if (sight.site.kind == SITE_CALL && runs_often(sight.how_often))
                enter_own_callee(it, &sight, &entered);
        }
    }
}

void found_sites_add(struct found_sites *found, struct call_graph *graph, const struct explanation *explanation,
                     const struct site *root, unsigned kinds, bool enters_itself)
{
    if (!runs_often(root->how_often))
        return;
    struct found_site own = {*root, .root = root};
    if (kinds & found_site_kinds(&own)) {
        own.site.place = chain_to_own_code(&own.through, explanation, root->place);
        LIST_ADD(*found) = own;
    }
    if (root->kind != SITE_CALL)
        return;
    struct search it = {found, found->count, explanation, root, enters_itself, .reach = {0}};
    // A call that stayed is found where it stands.
    unsigned others = kinds & ~(1U << CHANGE_ALLOCATION | 1U << CHANGE_CALL);
    if (kinds & 1U << CHANGE_ALLOCATION)
        find_allocations(&it, begin(&it, graph));
    if (others != 0)
        find_other_kinds(&it, begin(&it, graph), others);
    reach_free(&it.reach);
}

void found_sites_free(struct found_sites *found)
{
    LIST_EACH (each, *found)
        LIST_FREE(each->through);
    LIST_FREE(*found);
}

unsigned found_site_kinds(const struct found_site *found)
{
    enum change_kind kind = site_change_kind(&found->site);
    if (found->is_unfollowed && kind == CHANGE_CALL && is_framework_name(found->site.name))
        return 1U << CHANGE_ALLOCATION;
    if (found->is_unfollowed)
        return ((1U << CHANGE_KIND_COUNT) - 1) & ~(kind == CHANGE_INDIRECT_CALL ? CALLS : 1U << CHANGE_CALL);
    // The site of a callee has an id of its own.
    return kind == CHANGE_INDIRECT_CALL && found->site.id == found->root->id ? CALLS : 1U << kind;
}

struct rule *found_site_allowance(const struct found_site *found, unsigned kinds)
{
    if (!found->is_unfollowed)
        return remarks_allowing(found->site.remarks, site_change_kind(&found->site));
    struct rule *rule = NULL;
    kinds &= found_site_kinds(found);
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        if (kinds & 1U << kind && (rule = remarks_allowing(found->site.remarks, kind)) == NULL)
            return remarks_allowing(found->site.remarks, site_change_kind(&found->site));
    return rule;
}
