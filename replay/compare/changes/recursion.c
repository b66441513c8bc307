// A recursion counts as a loop, so that either can take the other's place.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/parties.h"

static struct turn turn_of_recursion(const struct explanation *explanation)
{
    struct turn turn = {0};
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++)
        if (site->callee_key != 0 && site->callee_key == explanation->key && runs_often(site->how_often) &&
            !site->only_throws)
            turn = turns_join(turn, site->turn);
    return turn;
}

bool count_recursion_as_loop(struct explained_pair *pair)
{
    const struct explanation *base = &pair->sides[SIDE_BASE].explanation;
    struct turn recursion = turn_of_recursion(base);
    if (recursion.own == 0 || turn_of_recursion(&pair->sides[SIDE_DIFF].explanation).own != 0)
        return false;
    for (struct site *site = base->sites; site < base->sites + base->site_count; site++) {
        if (site->how_often == RUNS_EVERY_CALL && turn_repeats(site->turn, recursion))
            site->how_often = site->path.limit = RUNS_IN_LOOP;
    }
    return true;
}

struct cycle {
    const struct reach *reach;
    const struct summary *start;
    LIST(const struct summary *) seen;
};

enum {
    CYCLE_LIMIT = 16 // methods in one search
};

// A cycle through the compiled method, or from new code through old, was there before.
static bool leads_back(struct cycle *cycle, struct summary *method)
{
    if (method == NULL || method == cycle->start)
        return method != NULL;
    LIST_EACH (seen, cycle->seen)
        if (*seen == method)
            return false;
    if (cycle->seen.count == CYCLE_LIMIT || method->is_callee || method->key == cycle->reach->start.key ||
        (method->partner == NULL) != (cycle->start->partner == NULL) || !summary_has_code(method) ||
        !reach_is_own(cycle->reach, method))
        return false;
    LIST_ADD(cycle->seen) = method;
    for (const struct summary_site *site = method->sites; site < method->sites + method->site_count; site++)
        if (runs_often(site->path.limit) && leads_back(cycle, site->callee))
            return true;
    return false;
}

static bool is_recursive(const struct reach *reach, uint32_t visit, const struct summary_site *call)
{
    struct cycle cycle = {reach, reach->visits.items[visit].method, {0}};
    bool is = call->callee != NULL && runs_often(reach_see(reach, visit, *call).how_often) &&
              leads_back(&cycle, call->callee);
    LIST_FREE(cycle.seen);
    return is;
}

void forget_changing_constants(struct reach *reach, uint32_t visit)
{
    const struct summary *method = reach->visits.items[visit].method;
    uint8_t *constants = reach->visits.items[visit].passes;
    // One that is forgotten may have ruled out another call.
    for (bool has_forgotten = true; has_forgotten;) {
        has_forgotten = false;
        for (const struct summary_site *call = method->sites; call < method->sites + method->site_count; call++) {
            const uint8_t *passes = call->path.passes;
            for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++) {
                bool stays =
                    constants[i] == PASSES_ANYTHING ||
                    (call->callee == method ? passes[i] == constants[i] || passes[i] == PASSES_ARGUMENT + i
                                            : memchr(passes, (int)(PASSES_ARGUMENT + i), TRACKED_ARGUMENTS) != NULL);
                if (!stays && is_recursive(reach, visit, call)) {
                    constants[i] = PASSES_ANYTHING;
                    has_forgotten = true;
                }
            }
        }
    }
}

void find_recursive_sites(const struct reach *reach, uint32_t visit, bool *repeats)
{
    const struct summary *method = reach->visits.items[visit].method;
    for (const struct summary_site *call = method->sites; call < method->sites + method->site_count; call++) {
        if (!is_recursive(reach, visit, call))
            continue;
        for (uint32_t i = 0; i < method->site_count; i++)
            repeats[i] |= turn_repeats(method->sites[i].turn, call->turn) &&
                          (call->callee != method || !path_is_ruled_out(&method->sites[i].path, call->path.passes));
    }
}
