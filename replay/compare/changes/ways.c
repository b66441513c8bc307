// Two sites can be of one class of how often they run, though one runs far less. Before the sides are matched, the
// base's is put in the class that says so, and the matching then finds a rise or none.
#include <sys/param.h>

#include "replay/compare/changes/parties.h"

enum {
    GROUP_LIMIT = 64 // as many as have turns of their own
};

// A call or an allocation, among those of both sides that do the same.
struct member {
    uint64_t key;
    enum side side;
    struct site *site;
};

struct group {
    struct member *items;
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
static void count_recursion_as_loop(struct explained_pair *pair)
{
    const struct explanation *base = &pair->sides[SIDE_BASE].explanation;
    struct turn recursion = turn_of_recursion(base);
    if (recursion.own == 0 || turn_of_recursion(&pair->sides[SIDE_DIFF].explanation).own != 0)
        return;
    for (struct site *site = base->sites; site < base->sites + base->site_count; site++)
        if (site->how_often == RUNS_EVERY_CALL && turn_repeats(site->turn, recursion))
            put_in_class(site, RUNS_IN_LOOP);
}

static bool is_on_main_way(const struct site *site)
{
    return site->path.roles[SEEN_AS_FOREIGN] == ROLE_USUAL;
}

// The most that may run with one of them or, with `surely`, that must.
static uint32_t most_together(struct group group, bool surely)
{
    uint32_t most = 0;
    LIST_EACH (one, group) {
        uint32_t count = 0;
        LIST_EACH (other, group)
            count += !turns_exclude(one->site->turn, other->site->turn) &&
                     (!surely || (one->site->path.has_sure_tests && other->site->path.has_sure_tests &&
                                  tests_include(one->site->path.tests, other->site->path.tests)));
        most = MAX(most, count);
    }
    return most;
}

static bool has_left_test(const struct site *site, struct group diff)
{
    LIST_EACH (member, diff)
        if (is_on_main_way(member->site) && path_has_left_test(&site->path, &member->site->path))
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
            shares[side] += member->site->share;
            counts[side] += 1 + member->site->merged;
            on_main_way[side] += is_on_main_way(member->site);
        }
    }
    if (counts[SIDE_DIFF] > counts[SIDE_BASE] || shares[SIDE_DIFF] <= shares[SIDE_BASE] * (1 + SHARE_ERROR))
        return;
    uint32_t sure = most_together(groups[SIDE_DIFF], true), possible = most_together(groups[SIDE_BASE], false);
    LIST_EACH (member, groups[SIDE_BASE]) {
        struct site *site = member->site;
        bool left_side_path = on_main_way[SIDE_DIFF] > on_main_way[SIDE_BASE] && !is_on_main_way(site) &&
                              has_left_test(site, groups[SIDE_DIFF]);
        if (!left_side_path && (sure <= possible || (site->merged == 0 && !has_left_test(site, groups[SIDE_DIFF]))))
            continue;
        put_in_class(site, RUNS_SOMETIMES);
        on_main_way[SIDE_BASE] += left_side_path;
        possible++;
    }
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->key != b->key     ? ORDER(a->key, b->key)
           : a->side != b->side ? ORDER(a->side, b->side)
                                : ORDER(a->site, b->site);
}

void explained_pair_weigh_ways(struct explained_pair *pair)
{
    LIST(struct member) members = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct marked_explanation *marked = &pair->sides[side];
        struct distinct_sites sites = explanation_distinct_sites(&marked->explanation, false);
        LIST_EACH (each, sites) {
            ptrdiff_t index = *each - marked->explanation.sites;
            struct site *site = &marked->explanation.sites[index];
            const uint64_t key[] = {site->kind, marked->site_marks[index].whole, site->how_often};
            if (site->kind <= SITE_ALLOCATION && runs_often(site->how_often) && !site->guarded &&
                (side == SIDE_BASE || marked->partners[holder_of(&site->place)] != NO_FRAME))
                LIST_ADD(members) = (struct member){hash_64(key, sizeof key), side, site};
        }
        LIST_FREE(sites);
    }
    LIST_SORT(members, compare_members);
    for (uint32_t first = 0, end = 0; first < members.count; first = end) {
        uint32_t middle = first;
        for (; end < members.count && members.items[end].key == members.items[first].key; end++)
            middle += members.items[end].side == SIDE_BASE;
        if (end - first <= GROUP_LIMIT)
            lower_surpassed(
                (struct group[]){{members.items + first, middle - first}, {members.items + middle, end - middle}});
    }
    LIST_FREE(members);
    count_recursion_as_loop(pair);
}
