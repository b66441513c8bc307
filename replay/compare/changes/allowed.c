// The new sites that an `allow` comment accepts.
#include <inttypes.h>

#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/rules/findings.h"

// What a method costs, by itself and through its calls.
struct costs {
    struct change_list sites;
    bool has_source;
};

static struct costs costs_of(const struct explained_pair *pair, enum side side, unsigned kinds)
{
    const struct explanation *explanation = &pair->sides[side].explanation;
    struct found_sites found = {0};
    struct distinct_sites roots = explanation_distinct_sites(explanation, true);
    LIST_EACH (root, roots)
        found_sites_add(&found, pair->circumstances->graphs[side], explanation, *root, kinds, false);
    struct source_place place;
    struct costs costs = {.has_source = sources_find_frame(pair->symbols, explanation->frames, &place) &&
                                        source_line_text(&place, place.line) != NULL};
    LIST_EACH (each, found)
        if (!each->is_unfollowed)
            LIST_ADD(costs.sites) =
                change_of_site(pair->result, pair->symbols, explanation, &each->site, &each->through, NULL, side);
    LIST_FREE(roots);
    found_sites_free(&found);
    return costs;
}

static bool is_like(const struct change *other, const struct change *site, bool is_allowed)
{
    return other->kind == site->kind && other->type == site->type && other->callee == site->callee &&
           (other->allowance.reason != NULL) == is_allowed;
}

// How many more such sites the diff has than the base.
static int64_t growth(const struct costs costs[SIDE_COUNT], const struct change *site, bool is_allowed)
{
    int64_t count = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (other, costs[side].sites)
            count += is_like(other, site, is_allowed) ? side == SIDE_DIFF ? 1 : -1 : 0;
    }
    return count;
}

// Of two like sites, the matching may have taken the old one for the new. That matters where only one is allowed, and
// the counts then tell which of them came.
static void blame_right_twin(struct change *site, struct costs costs[SIDE_COUNT])
{
    bool is_allowed = site->allowance.reason != NULL;
    if (growth(costs, site, is_allowed) > 0 || growth(costs, site, !is_allowed) <= 0)
        return;
    struct change_list *sites = &costs[SIDE_DIFF].sites;
    struct change *twin = sites->items + sites->count - 1;
    while (!is_like(twin, site, !is_allowed))
        twin--;
    LIST_FREE(site->through);
    *site = *twin;
    *twin = sites->items[--sites->count];
}

static bool allows_something(const struct rulebook *book)
{
    LIST_EACH (module, book->modules)
        if ((*module)->allows)
            return true;
    return false;
}

void explained_pair_take_allowed(struct explained_pair *pair)
{
    struct change_list *sites = &pair->changes->sites[SIDE_DIFF];
    if (sites->count == 0 || !allows_something(pair->circumstances->graphs[SIDE_DIFF]->rules))
        return;
    unsigned kinds = 0;
    LIST_EACH (site, *sites)
        kinds |= 1U << site->kind;
    struct costs costs[SIDE_COUNT] = {costs_of(pair, SIDE_BASE, kinds), costs_of(pair, SIDE_DIFF, kinds)};
    uint32_t kept = 0;
    LIST_EACH (site, *sites) {
        if (costs[SIDE_BASE].has_source && runs_often(site->how_often))
            blame_right_twin(site, costs);
        if (site->allowance.reason != NULL)
            LIST_ADD(pair->changes->allowed) = *site;
        else
            sites->items[kept++] = *site;
    }
    sites->count = kept;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        change_list_free(&costs[side].sites);
}

// What is wrong with a comment's words is wrong in every build, so a gate does not pass over it.
void warn_of_rules(struct setup *setup, const struct rulebook *book)
{
    LIST_EACH (fault, book->faults) {
        AUTO_FREE char *text = must_format("%s(%" PRIu32 ",%" PRIu32 "): %s", fault->file, line_of(fault->start),
                                           column_of(fault->start), fault->text);
        if (fault->kind == FAULT_WORDING && setup->fail_on_new != 0)
            setup_alert(setup, ALERT_IS_ERROR, "%s", text);
        else if (fault->kind != FAULT_OTHER_FRAMEWORK)
            setup_warn(setup, "%s", text);
    }
}
