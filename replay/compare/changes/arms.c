// Sites that one side has once, and the other in each arm of a branch.
#include <math.h>
#include <sys/param.h>

#include "replay/compare/changes/parties.h"

// A site that is split among the arms of a branch keeps its share of the flow, and no way passes more of them.
static void take_arms_of(struct party parties[SIDE_COUNT], enum side side, const struct keyed_sites groups[SIDE_COUNT])
{
    float shares[SIDE_COUNT] = {0};
    uint32_t most_before[SIDE_COUNT] = {0};
    for (enum side each = 0; each < SIDE_COUNT; each++) {
        LIST_EACH (member, groups[each]) {
            if (each != side && !parties[each].states[member->index].is_paired)
                continue;
            shares[each] += parties[each].sites[member->index].share;
            most_before[each] = MAX(most_before[each], parties[each].sites[member->index].like_before);
        }
    }
    enum side other = SIDE_DIFF - side;
    if (fabsf(shares[side] - shares[other]) >= shares[other] * SHARE_ERROR || most_before[side] > most_before[other])
        return;
    LIST_EACH (member, groups[side]) {
        struct site_state *state = &parties[side].states[member->index];
        state->is_arm = true;
        // A call that is paired must have a counterpart of its own, or what it reaches is new.
        state->is_paired |= !state->is_taken && parties[side].sites[member->index].kind != SITE_CALL;
        state->is_taken = true;
    }
}

void take_arms(struct party parties[SIDE_COUNT])
{
    struct keyed_sites members = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < parties[side].site_count; i++) {
            const struct site *site = &parties[side].sites[i];
            const uint64_t key[] = {site->kind, parties[side].marked->site_marks[i].whole, site->bytes,
                                    site->how_often};
            if (is_direct(site) && !site->only_throws && !site->in_slow_copy)
                LIST_ADD(members) = (struct keyed_site){hash_64(key, sizeof key), side, i};
        }
    }
    keyed_sites_sort(&members);
    for (struct keyed_sites rest = members, groups[SIDE_COUNT]; keyed_sites_next(&rest, groups);)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            take_arms_of(parties, side, groups);
    LIST_FREE(members);
}
