// A new collection that is given its capacity allocates at once what it allocated as it was first filled.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/marked_explanation.h"
#include "replay/compare/changes/ways.h"

static bool is_constructor(const char *name)
{
    return strstr(name, ":.ctor(") != NULL;
}

// The outermost one of another assembly that the entry is in, whether it is inlined or called; or NULL.
static const char *constructor_of(const struct explanation *explanation, const struct reach *reach,
                                  const struct ledger_entry *entry)
{
    const char *found = NULL;
    for (uint32_t at = entry->sight.visit; at > 0; at = reach->visits.items[at].call.visit) {
        const struct summary *method = reach->visits.items[at].method;
        if (method != NULL && !reach_is_own(reach, method) && is_constructor(method->name))
            found = method->name;
    }
    const struct frame *frames = explanation->frames;
    for (uint32_t at = holder_of(&explanation->sites[entry->root].place); at != NO_FRAME; at = frames[at].parent)
        if (strcmp(frames[at].assembly, frames->assembly) != 0 && is_constructor(frames[at].name))
            found = frames[at].name;
    return found;
}

// The last site on the way to it that is in the user's own methods.
static const struct sight *own_part_of(const struct reach *reach, const struct sight *sight)
{
    while (sight->visit > 0 && (reach->visits.items[sight->visit].method == NULL ||
                                !reach_is_own(reach, reach->visits.items[sight->visit].method)))
        sight = &reach->visits.items[sight->visit].call;
    return sight;
}

static bool have_one_receiver(const struct sight *a, const struct sight *b)
{
    return a->visit == b->visit && a->site.path.receiver == b->site.path.receiver;
}

// Whether the diff makes the base's call no more, or makes it on the new object and has given that room for it.
static bool is_spared(const struct ledger_side *diff, uint32_t call, const struct sight *made, bool has_room)
{
    LIST_EACH (entry, *diff)
        if (entry->counterpart == call + 1)
            return has_room && (entry->sight.visit != made->visit || have_one_receiver(&entry->sight, made));
    return true;
}

// A collection that only some calls filled cost the others no array. A loop is taken to fill it in some round.
static bool was_filled_each_time(const struct ledger_side *base, const struct reach *reach, const struct sight *call,
                                 const struct way *now)
{
    struct way way = way_to(reach, call);
    if (!way_lacks_test(now, &way) || way.open_loops > now->open_loops || way.rounds > now->rounds)
        return true;
    // Both arms of one branch may fill it.
    LIST_EACH (entry, *base)
        if (way.count == now->count + 1 && entry->sight.site.callee == call->site.callee &&
            have_one_receiver(&entry->sight, call) && sights_exclude(reach, &entry->sight, call) &&
            way_to(reach, &entry->sight).count == way.count)
            return true;
    return false;
}

static bool is_on_new_object(const struct reach *reach, const struct summary_site *site)
{
    return site->kind == SITE_CALL && site->path.owners[0] == OWNER_FRESH && !is_constructor(site->name) &&
           summary_has_code(site->callee) && !reach_is_own(reach, site->callee);
}

// At once, or as its object grows. Of that only one array is seen, and a hash table has a second one of its own
// entries.
static bool may_allocate(struct reach *reach, const struct ledger_entry *call, const char *type)
{
    const char *entries = strstr(type, "+Entry[");
    bool is_its_own = entries != NULL && strncmp(call->sight.site.name, type, (size_t)(entries - type)) == 0;
    struct sight first = call->sight;
    first.how_often = RUNS_EVERY_CALL;
    reach_follow(reach, first, (struct following_rules){0});
    LIST_EACH (sight, reach->allocations)
        if (strcmp(sight->site.name, type) == 0 || strcmp(sight->site.name, "System.__Canon[]") == 0 ||
            (is_its_own && sight->site.form == ALLOCATES_ARRAY))
            return true;
    return false;
}

void excuse_presizing(const struct explained_pair *pair, struct ledger_side sides[SIDE_COUNT],
                      struct reach reaches[SIDE_COUNT])
{
    LIST_EACH (entry, sides[SIDE_DIFF]) {
        if ((entry->is_cancelled && !entry->has_risen) || entry->sight.site.kind != SITE_ALLOCATION ||
            entry->sight.site.form != ALLOCATES_ARRAY || !runs_often(entry->sight.how_often) ||
            (entry->has_risen && runs_often(sides[SIDE_BASE].items[entry->counterpart - 1].sight.how_often)))
            continue;
        const char *constructor = constructor_of(&pair->sides[SIDE_DIFF].explanation, &reaches[SIDE_DIFF], entry);
        if (constructor == NULL)
            continue;
        const struct sight *made = own_part_of(&reaches[SIDE_DIFF], &entry->sight);
        struct way now = way_to(&reaches[SIDE_DIFF], &entry->sight);
        LIST_EACH (call, sides[SIDE_BASE]) {
            if (call->has_paid_for != entry->name && is_on_new_object(&reaches[SIDE_BASE], &call->sight.site) &&
                is_spared(&sides[SIDE_DIFF], (uint32_t)(call - sides[SIDE_BASE].items), made,
                          strstr(constructor, ":.ctor(int") != NULL) &&
                was_filled_each_time(&sides[SIDE_BASE], &reaches[SIDE_BASE], &call->sight, &now) &&
                may_allocate(&reaches[SIDE_BASE], call, entry->sight.site.name)) {
                call->has_paid_for = entry->name;
                entry->is_cancelled = true;
                entry->has_risen = false;
                break;
            }
        }
    }
}
