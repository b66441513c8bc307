// Sites that one side has once, and the other in each arm of a branch.
#include <math.h>
#include <sys/param.h>

#include "replay/compare/changes/parties.h"

// A site among those of both sides that do the same.
struct member {
    uint64_t key;
    enum side side;
    uint32_t index;
};

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->key != b->key     ? ORDER(a->key, b->key)
           : a->side != b->side ? ORDER(a->side, b->side)
                                : ORDER(a->index, b->index);
}

// A site that is split among the arms of a branch keeps its share of the flow, and no way passes more of them.
static void take_arms_of(struct party parties[SIDE_COUNT], enum side side, const struct member *first,
                         const struct member *end)
{
    float shares[SIDE_COUNT] = {0};
    uint32_t most_before[SIDE_COUNT] = {0};
    for (const struct member *member = first; member < end; member++) {
        const struct party *party = &parties[member->side];
        if (member->side != side && !party->states[member->index].is_paired)
            continue;
        shares[member->side] += party->sites[member->index].share;
        most_before[member->side] = MAX(most_before[member->side], party->sites[member->index].like_before);
    }
    enum side other = SIDE_DIFF - side;
    if (fabsf(shares[side] - shares[other]) >= shares[other] * SHARE_ERROR || most_before[side] > most_before[other])
        return;
    for (const struct member *member = first; member < end; member++) {
        struct site_state *state = &parties[member->side].states[member->index];
        if (member->side != side)
            continue;
        state->is_arm = true;
        // A call that is paired must have a counterpart of its own, or what it reaches is new.
        state->is_paired |= !state->is_taken && parties[side].sites[member->index].kind != SITE_CALL;
        state->is_taken = true;
    }
}

void take_arms(struct party parties[SIDE_COUNT])
{
    LIST(struct member) members = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < parties[side].site_count; i++) {
            const struct site *site = &parties[side].sites[i];
            const uint64_t key[] = {site->kind, parties[side].marked->site_marks[i].whole, site->bytes,
                                    site->how_often};
            if (is_direct(site) && !site->only_throws && !site->in_slow_copy)
                LIST_ADD(members) = (struct member){hash_64(key, sizeof key), side, i};
        }
    }
    LIST_SORT(members, compare_members);
    for (uint32_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && members.items[end].key == members.items[first].key)
            end++;
        for (enum side side = 0; side < SIDE_COUNT; side++)
            take_arms_of(parties, side, members.items + first, members.items + end);
    }
    LIST_FREE(members);
}
