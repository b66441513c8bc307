// A new collection that is given its capacity allocates at once what it allocated as it was first filled.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/marked_explanation.h"

static bool is_constructor(const char *name)
{
    return strstr(name, ":.ctor(") != NULL;
}

// Of another assembly, whether it is inlined or called.
static bool is_in_constructor(const struct explanation *explanation, const struct reach *reach,
                              const struct ledger_entry *entry)
{
    for (uint32_t at = entry->sight.visit; at > 0; at = reach->visits.items[at].call.visit) {
        const struct summary *method = reach->visits.items[at].method;
        if (method != NULL && !reach_is_own(reach, method) && is_constructor(method->name))
            return true;
    }
    const struct frame *frames = explanation->frames;
    for (uint32_t at = holder_of(&explanation->sites[entry->root].place); at != NO_FRAME; at = frames[at].parent)
        if (strcmp(frames[at].assembly, frames->assembly) != 0 && is_constructor(frames[at].name))
            return true;
    return false;
}

// Whether the base's entry is a call on a new object, which allocates the type then or as it grows.
static bool fills_new_object(struct reach *reach, const struct ledger_entry *call, const char *type)
{
    const struct summary_site *site = &call->sight.site;
    if (site->kind != SITE_CALL || site->path.owners[0] != OWNER_FRESH || is_constructor(site->name) ||
        !summary_has_code(site->callee) || reach_is_own(reach, site->callee))
        return false;
    struct sight first = call->sight;
    first.how_often = RUNS_EVERY_CALL;
    reach_follow(reach, first, (struct following_rules){0});
    LIST_EACH (sight, reach->allocations)
        if (strcmp(sight->site.name, type) == 0 || strcmp(sight->site.name, "System.__Canon[]") == 0)
            return true;
    return false;
}

void excuse_presizing(const struct explained_pair *pair, struct ledger_side sides[SIDE_COUNT],
                      struct reach reaches[SIDE_COUNT])
{
    LIST_EACH (entry, sides[SIDE_DIFF]) {
        if ((entry->is_cancelled && !entry->has_risen) || entry->sight.site.kind != SITE_ALLOCATION ||
            entry->sight.site.form != ALLOCATES_ARRAY || !runs_often(entry->sight.how_often) ||
            (entry->has_risen && runs_often(sides[SIDE_BASE].items[entry->counterpart - 1].sight.how_often)) ||
            !is_in_constructor(&pair->sides[SIDE_DIFF].explanation, &reaches[SIDE_DIFF], entry))
            continue;
        LIST_EACH (call, sides[SIDE_BASE]) {
            if (call->has_paid_for != entry->name &&
                fills_new_object(&reaches[SIDE_BASE], call, entry->sight.site.name)) {
                call->has_paid_for = entry->name;
                entry->is_cancelled = true;
                entry->has_risen = false;
                break;
            }
        }
    }
}
