// Two frameworks do one job in other ways: with other types, behind a virtual call, or in native code. So of a call
// that both sides make, it only counts whether it allocates at all.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/code/listing.h"
#include "replay/explain/sources.h"

// What one call leads to on each side.
struct call_costs {
    bool allocates[SIDE_COUNT];
    uint64_t unfollowed[SIDE_COUNT];
};

struct one_side {
    const struct explained_pair *pair;
    const struct reach *reach;
    enum side side;
};

static bool is_edited_own(const struct one_side *it, const char *assembly, const char *name)
{
    const struct circumstances *circumstances = it->pair->circumstances;
    return strcmp(assembly, it->reach->start.assembly) == 0 &&
           circumstances_find_edit(circumstances,
                                   mark_of(name, it->side == SIDE_BASE ? &circumstances->renames : NULL)) != NULL;
}

// One side may inline what the other calls, so a call is also known by its place in the compiled method's IL. That is
// 0 if it is not known, or if the user's code on the way was edited.
static uint64_t operation_of(const struct one_side *it, const struct ledger_entry *entry)
{
    const struct explanation *explanation = &it->pair->sides[it->side].explanation;
    const struct frame *frames = explanation->frames;
    const struct place *place = &explanation->sites[entry->root].place;
    for (uint32_t at = entry->sight.visit; at > 0; at = it->reach->visits.items[at].call.visit) {
        const struct summary *method = it->reach->visits.items[at].method;
        if (method != NULL && is_edited_own(it, method->assembly, method->name))
            return 0;
    }
    for (uint32_t at = holder_of(place); at != NO_FRAME; at = frames[at].parent)
        if (is_edited_own(it, frames[at].assembly, frames[at].name))
            return 0;
    struct il_range range = sources_root_range(explanation, &explanation->sites[entry->root]);
    return range.first == NO_OFFSET ? 0 : (uint64_t)range.first + 1;
}

static struct call_costs *costs_of(struct string_table *calls, uint64_t key)
{
    char text[sizeof "0123456789abcdef"];
    snprintf(text, sizeof text, "%llx", (unsigned long long)key);
    return key == 0 ? NULL : string_row_value(string_table_add(calls, text), sizeof(struct call_costs));
}

static bool is_in_framework(const struct one_side *it, const struct ledger_entry *entry)
{
    const struct explanation *explanation = &it->pair->sides[it->side].explanation;
    const struct summary *callee = it->reach->visits.items[entry->sight.visit].method;
    if (callee == NULL) // one of the known methods
        return true;
    const char *assembly = entry->sight.visit > 0
                               ? callee->assembly
                               : explanation->frames[holder_of(&explanation->sites[entry->root].place)].assembly;
    return strcmp(assembly, it->reach->start.assembly) != 0 && starts_with(assembly, "System.");
}

static bool may_have_allocated(const struct call_costs *costs, enum side side)
{
    return costs != NULL &&
           (costs->allocates[side] ||
            (costs->unfollowed[side] != 0 && costs->unfollowed[side] != costs->unfollowed[SIDE_DIFF - side]));
}

void excuse_other_framework(const struct explained_pair *pair, struct ledger_side sides[SIDE_COUNT],
                            const struct reach reaches[SIDE_COUNT])
{
    AUTO_FREE_BY(string_table_free) struct string_table calls = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct one_side it = {pair, &reaches[side], side};
        LIST_EACH (entry, sides[side]) {
            struct call_costs *known_as[] = {costs_of(&calls, entry->scope),
                                             costs_of(&calls, operation_of(&it, entry))};
            for (size_t i = 0; i < COUNT_OF(known_as); i++) {
                if (known_as[i] == NULL)
                    continue;
                known_as[i]->allocates[side] |=
                    entry->sight.site.kind == SITE_ALLOCATION && runs_often(entry->sight.how_often);
                known_as[i]->unfollowed[side] += entry->unfollowed;
            }
        }
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct one_side it = {pair, &reaches[side], side};
        LIST_EACH (entry, sides[side]) {
            if (entry->sight.site.kind == SITE_ALLOCATION && is_in_framework(&it, entry) &&
                (may_have_allocated(costs_of(&calls, entry->scope), SIDE_DIFF - side) ||
                 may_have_allocated(costs_of(&calls, operation_of(&it, entry)), SIDE_DIFF - side))) {
                entry->is_cancelled = true;
                entry->has_risen = false;
            }
        }
    }
}
