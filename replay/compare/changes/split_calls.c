// A call that the diff makes in only one arm of a new branch has paid for what the other arms allocate in its place.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/marked_explanation.h"

// Whether no one run of the method where their ways part comes to both. A callee is visited after its caller.
static bool exclude_each_other(const struct reach *reach, const struct sight *a, const struct sight *b)
{
    while (a->visit != b->visit) {
        const struct sight **later = a->visit > b->visit ? &a : &b;
        *later = &reach->visits.items[(*later)->visit].call;
    }
    return turns_exclude(a->site.turn, b->site.turn);
}

static void pay_for_arms(const struct split_call *call, uint64_t type, enum how_often how_often)
{
    LIST(const struct sight *) arms = {0};
    LIST_ADD(arms) = &call->kept->sight;
    LIST_EACH (entry, *call->entries) {
        if (entry->is_cancelled || entry->sight.site.kind != SITE_ALLOCATION || entry->name != type ||
            entry->sight.how_often > how_often || call->sites[entry->root].share > call->lost_share)
            continue;
        entry->is_cancelled = true;
        LIST_EACH (arm, arms)
            entry->is_cancelled &= exclude_each_other(call->reach, *arm, &entry->sight);
        if (entry->is_cancelled)
            LIST_ADD(arms) = &entry->sight;
    }
    LIST_FREE(arms);
}

void split_call_pay(const struct split_call *call, const struct sights *earlier, const struct renames *renames)
{
    LIST_EACH (sight, *earlier)
        pay_for_arms(call, mark_of(sight->site.name, renames).whole, sight->how_often);
}
