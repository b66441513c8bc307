#include "replay/compare/changes/ledger.h"

struct queue {
    LIST_OF(struct ledger_entry *);
};

// Excused entries go first, since what they cancel is no credit for anything else.
static int by_turn(const void *left, const void *right)
{
    const struct ledger_entry *a = *(struct ledger_entry *const *)left, *b = *(struct ledger_entry *const *)right;
    return a->identity != b->identity                 ? ORDER(a->identity, b->identity)
           : a->sight.how_often != b->sight.how_often ? ORDER(b->sight.how_often, a->sight.how_often)
           : a->is_excused != b->is_excused           ? ORDER(b->is_excused, a->is_excused)
                                                      : ORDER(a, b);
}

// Below 0 when the base's entry can match no later one of the diff, and above 0 the other way round.
static int fit(const struct ledger_entry *base, const struct ledger_entry *diff, enum ledger_match match)
{
    if (base->is_cancelled || diff->is_cancelled)
        return base->is_cancelled ? -1 : 1;
    if (base->identity != diff->identity)
        return ORDER(base->identity, diff->identity);
    int order = ORDER(diff->sight.how_often, base->sight.how_often);
    return match == MATCH_RISEN || (match == MATCH_AT_MOST_AS_OFTEN && order < 0) ? 0 : order;
}

void ledger_cancel(struct ledger_side sides[SIDE_COUNT], ledger_identity *identity, enum ledger_match weakest,
                   ledger_witness *witness, void *state)
{
    struct queue queues[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (entry, sides[side])
            if (!entry->is_cancelled && (entry->identity = identity(entry, side, state)) != 0)
                LIST_ADD(queues[side]) = entry;
        LIST_SORT(queues[side], by_turn);
    }
    for (enum ledger_match match = 0; match <= weakest; match++) {
        for (uint32_t own = 0, theirs = 0; own < queues[SIDE_BASE].count && theirs < queues[SIDE_DIFF].count;) {
            struct ledger_entry *base = queues[SIDE_BASE].items[own], *diff = queues[SIDE_DIFF].items[theirs];
            int order = fit(base, diff, match);
            own += order <= 0;
            theirs += order >= 0;
            if (order != 0)
                continue;
            base->is_cancelled = diff->is_cancelled = true;
            diff->has_risen = diff->sight.how_often > base->sight.how_often && runs_often(diff->sight.how_often);
            diff->counterpart = (uint32_t)(base - sides[SIDE_BASE].items) + 1;
            if (witness != NULL)
                witness(base, diff, state);
        }
    }
    LIST_FREE(queues[SIDE_BASE]);
    LIST_FREE(queues[SIDE_DIFF]);
}
