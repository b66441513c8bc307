// Two sites can be of one class of how often they run, though one runs far less. Before the sides are matched, the
// base's is put in the class that says so, and the matching then finds a rise or none.
#include <sys/param.h>

#include "replay/compare/changes/parties.h"

enum {
    GROUP_LIMIT = 64 // as many as have turns of their own
};

// One side's calls or allocations that do the same.
struct group {
    struct site *items[GROUP_LIMIT];
    uint32_t count;
};

static void put_in_class(struct site *site, enum how_often how_often)
{
    site->how_often = how_often;
    site->path.limit = (uint8_t)how_often;
}

static bool is_recursion(const struct explanation *explanation, const struct site *site)
{
    return site->callee_key != 0 && site->callee_key == explanation->key && runs_often(site->how_often) &&
           !site->only_throws;
}

static struct turn turn_of_recursion(const struct explanation *explanation)
{
    struct turn turn = {0};
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++)
        if (is_recursion(explanation, site))
            turn = turns_join(turn, site->turn);
    return turn;
}

// A method that no longer calls itself may do the same in a loop.
static bool count_recursion_as_loop(struct explained_pair *pair)
{
    const struct explanation *base = &pair->sides[SIDE_BASE].explanation;
    struct turn recursion = turn_of_recursion(base);
    if (recursion.own == 0 || turn_of_recursion(&pair->sides[SIDE_DIFF].explanation).own != 0)
        return false;
    for (struct site *site = base->sites; site < base->sites + base->site_count; site++)
        if (site->how_often == RUNS_EVERY_CALL && turn_repeats(site->turn, recursion))
            put_in_class(site, RUNS_IN_LOOP);
    return true;
}

static bool is_on_main_way(const struct site *site)
{
    return site->path.roles[SEEN_AS_FOREIGN] == ROLE_USUAL;
}

// The most that may run with one of them or, with `surely`, that must.
static uint32_t most_together(const struct group *group, bool surely)
{
    uint32_t most = 0;
    LIST_EACH (one, *group) {
        uint32_t count = 0;
        LIST_EACH (other, *group)
            count += !turns_exclude((*one)->turn, (*other)->turn) &&
                     (!surely || ((*one)->path.has_sure_tests && (*other)->path.has_sure_tests &&
                                  tests_include((*one)->path.tests, (*other)->path.tests)));
        most = MAX(most, count);
    }
    return most;
}

static bool has_left_test(const struct site *site, const struct group *diff)
{
    LIST_EACH (member, *diff)
        if (is_on_main_way(*member) && path_has_left_test(&site->path, &(*member)->path))
            return true;
    return false;
}

// The diff has no more of them, but they have left the arms of a branch or a side path.
static void lower_surpassed(const struct group groups[SIDE_COUNT])
{
    float shares[SIDE_COUNT] = {0};
    uint32_t counts[SIDE_COUNT] = {0}, on_main_way[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (member, groups[side]) {
            shares[side] += (*member)->share;
            counts[side] += 1 + (*member)->merged;
            on_main_way[side] += is_on_main_way(*member);
        }
    }
    if (counts[SIDE_DIFF] > counts[SIDE_BASE] || shares[SIDE_DIFF] <= shares[SIDE_BASE] * (1 + SHARE_ERROR))
        return;
    uint32_t sure = most_together(&groups[SIDE_DIFF], true), possible = most_together(&groups[SIDE_BASE], false);
    LIST_EACH (member, groups[SIDE_BASE]) {
        struct site *site = *member;
        bool left_side_path = on_main_way[SIDE_DIFF] > on_main_way[SIDE_BASE] && !is_on_main_way(site) &&
                              has_left_test(site, &groups[SIDE_DIFF]);
        if (!left_side_path && (sure <= possible || (site->merged == 0 && !has_left_test(site, &groups[SIDE_DIFF]))))
            continue;
        put_in_class(site, RUNS_SOMETIMES);
        site->path.is_surpassed = true;
        on_main_way[SIDE_BASE] += left_side_path;
        possible++;
    }
}

void explained_pair_weigh_ways(struct explained_pair *pair)
{
    // The test that ended the recursion now ends the loop, and what follows that has not left it.
    if (count_recursion_as_loop(pair))
        return;
    struct keyed_sites members = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct marked_explanation *marked = &pair->sides[side];
        struct distinct_sites sites = explanation_distinct_sites(&marked->explanation, false);
        LIST_EACH (each, sites) {
            const struct site *site = *each;
            uint32_t index = (uint32_t)(site - marked->explanation.sites);
            const uint64_t key[] = {site->kind, marked->site_marks[index].whole, site->how_often};
            if (site->kind <= SITE_ALLOCATION && runs_often(site->how_often) && !site->guarded &&
                (side == SIDE_BASE || marked->partners[holder_of(&site->place)] != NO_FRAME))
                LIST_ADD(members) = (struct keyed_site){hash_64(key, sizeof key), side, index};
        }
        LIST_FREE(sites);
    }
    keyed_sites_sort(&members);
    for (struct keyed_sites rest = members, found[SIDE_COUNT]; keyed_sites_next(&rest, found);) {
        if (found[SIDE_BASE].count + found[SIDE_DIFF].count > GROUP_LIMIT)
            continue;
        struct group groups[SIDE_COUNT] = {0};
        for (enum side side = 0; side < SIDE_COUNT; side++)
            LIST_EACH (member, found[side])
                groups[side].items[groups[side].count++] = &pair->sides[side].explanation.sites[member->index];
        lower_surpassed(groups);
    }
    LIST_FREE(members);
}
