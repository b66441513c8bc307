// Two sites can be of one class of how often they run, though one runs far less. The ways to them tell.
#include <sys/param.h>

#include "replay/compare/changes/keyed_sites.h"
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/marked_explanation.h"
#include "replay/compare/changes/ways.h"

enum {
    GROUP_LIMIT = 64 // as many as have turns of their own
};

struct member {
    struct ledger_entry *entry;
    struct way way;
    bool is_matched;
};

// One side's sites of one kind and type.
struct group {
    LIST_OF(struct member);
    const struct ledger_side *all;
    const struct reach *reach;
};

typedef bool member_test(const struct group groups[SIDE_COUNT], const struct member *base, const struct member *diff);

static const char *words_for(const struct member *diff)
{
    LIST_EACH (condition, diff->way)
        if (condition->sort != CONDITION_IS_IDLE)
            return "now behind fewer tests";
    return words_for_rise(RUNS_SOMETIMES, diff->entry->sight.how_often);
}

static void match(struct group groups[SIDE_COUNT], member_test *fits, bool is_rise)
{
    LIST_EACH (diff, groups[SIDE_DIFF]) {
        LIST_EACH (base, groups[SIDE_BASE]) {
            if (diff->is_matched || base->is_matched || !fits(groups, base, diff))
                continue;
            base->is_matched = diff->is_matched = true;
            // One that is new is told of as that.
            if (is_rise && (diff->entry->is_cancelled || diff->entry->is_excused))
                diff->entry->rise = words_for(diff);
        }
    }
}

static bool has_same_rounds(const struct member *base, const struct member *diff)
{
    return base->entry->sight.how_often == diff->entry->sight.how_often && base->way.rounds == diff->way.rounds;
}

static bool has_same_way(const struct group groups[SIDE_COUNT], const struct member *base, const struct member *diff)
{
    (void)groups;
    return has_same_rounds(base, diff) && base->way.is_sure == diff->way.is_sure &&
           way_includes(&base->way, &diff->way) && way_includes(&diff->way, &base->way);
}

static bool has_narrower_way(const struct group groups[SIDE_COUNT], const struct member *base,
                             const struct member *diff)
{
    (void)groups;
    return has_same_rounds(base, diff) && base->way.is_sure && way_includes(&diff->way, &base->way);
}

static bool tests_anywhere(const struct group *group, struct condition condition)
{
    LIST_EACH (entry, *group->all) {
        struct way way = way_to(group->reach, &entry->sight);
        if (way_has(&way, condition))
            return true;
    }
    return false;
}

// An arm that calls a throw helper is no way around a site.
static bool has_throwing_arm(const struct group *group, const struct member *member)
{
    LIST_EACH (entry, *group->all) {
        struct summary *callee = entry->sight.site.callee;
        if (summary_has_code(callee) && callee->only_throws &&
            sights_exclude(group->reach, &entry->sight, &member->entry->sight))
            return true;
    }
    return false;
}

static bool has_left_test(const struct group groups[SIDE_COUNT], const struct member *base, const struct member *diff)
{
    if (base->entry->sight.how_often != diff->entry->sight.how_often || !way_may_have_left_test(&base->way, &diff->way))
        return false;
    bool keeps_inner_test = false;
    LIST_EACH (condition, base->way) {
        if (way_has(&diff->way, *condition))
            keeps_inner_test |= condition->sort != CONDITION_IS_IDLE;
        else if (condition->sort == CONDITION_SKIPS ||
                 (condition->sort == CONDITION_MEASURES && diff->way.open_loops == 0) ||
                 (condition->sort == CONDITION_PROTECTS && tests_anywhere(&groups[SIDE_DIFF], *condition)) ||
                 // Cases mostly exclude each other, so one of them may go, or come later.
                 (condition->sort == CONDITION_PICKS_CASE && !keeps_inner_test &&
                  !has_throwing_arm(&groups[SIDE_BASE], base)))
            return true;
    }
    return false;
}

// The most that may run with one of them or, with `surely`, that must.
static uint32_t most_together(const struct group *group, bool surely)
{
    uint32_t most = 0;
    LIST_EACH (one, *group) {
        uint32_t count = 0;
        LIST_EACH (other, *group)
            count += !other->entry->is_merged &&
                     !sights_exclude(group->reach, &one->entry->sight, &other->entry->sight) &&
                     (!surely || (one->way.is_sure && other->way.is_sure && way_includes(&one->way, &other->way)));
        most = MAX(most, count);
    }
    return most;
}

// The JIT merged the base's arms, and so it is not known which tests they had.
static bool has_left_merged_arm(const struct group groups[SIDE_COUNT], const struct member *base,
                                const struct member *diff)
{
    return base->entry->is_merged && has_same_rounds(base, diff) && way_includes(&base->way, &diff->way) &&
           most_together(&groups[SIDE_DIFF], true) > most_together(&groups[SIDE_BASE], false);
}

// Arms that were joined keep their share of the flow, and so does a site whose test the JIT knew to hold.
static bool has_more_flow(const struct group groups[SIDE_COUNT])
{
    float shares[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        LIST_EACH (member, groups[side])
            shares[side] += member->entry->is_merged ? 0 : member->way.share;
    return shares[SIDE_DIFF] > shares[SIDE_BASE] * (1 + SHARE_ERROR);
}

// Of the members that are not matched.
struct tally {
    uint32_t count;
    double rounds;
    struct member *busiest;
    bool is_even; // they all have the same loops whose rounds are not known
};

static struct tally tally_of(const struct group *group)
{
    struct tally tally = {.is_even = true};
    LIST_EACH (member, *group) {
        if (member->is_matched)
            continue;
        tally.is_even &= tally.count++ == 0 || member->way.open_loops == tally.busiest->way.open_loops;
        tally.rounds += member->way.rounds;
        if (tally.busiest == NULL || member->way.rounds > tally.busiest->way.rounds)
            tally.busiest = member;
    }
    return tally;
}

// Whether each of the base's that is left runs wherever one of the diff's does.
static bool all_run_together(const struct group groups[SIDE_COUNT])
{
    LIST_EACH (base, groups[SIDE_BASE])
        LIST_EACH (diff, groups[SIDE_DIFF])
            if (!base->is_matched && !diff->is_matched &&
                (base->entry->is_merged || way_lacks_test(&diff->way, &base->way)))
                return false;
    return true;
}

static void count_rounds(struct group groups[SIDE_COUNT])
{
    struct tally base = tally_of(&groups[SIDE_BASE]), diff = tally_of(&groups[SIDE_DIFF]);
    if (base.count == 0 || diff.count == 0 || !base.is_even || !diff.is_even ||
        base.busiest->way.open_loops != diff.busiest->way.open_loops ||
        (base.rounds == base.count && diff.rounds == diff.count))
        return;
    struct ledger_entry *busiest = diff.busiest->entry;
    if (diff.rounds <= base.rounds && all_run_together(groups)) {
        LIST_EACH (member, groups[SIDE_DIFF]) {
            member->entry->is_rolled = !member->is_matched;
            member->entry->is_cancelled |= !member->is_matched;
            member->entry->has_risen &= member->is_matched;
        }
    } else if (diff.rounds > base.rounds && (diff.count <= base.count || diff.busiest->way.rounds > base.rounds) &&
               busiest->sight.site.kind == SITE_ALLOCATION && base.busiest->entry->sight.how_often == RUNS_IN_LOOP) {
        busiest->rise = "in more rounds of a loop";
        diff.busiest->is_matched = base.busiest->is_matched = true;
    }
}

static void weigh(struct group groups[SIDE_COUNT], enum site_kind kind)
{
    match(groups, has_same_way, false);
    count_rounds(groups);
    if (kind != SITE_ALLOCATION || !has_more_flow(groups))
        return;
    match(groups, has_narrower_way, false);
    match(groups, has_left_test, true);
    match(groups, has_left_merged_arm, true);
}

void ledger_weigh_ways(struct ledger_side sides[SIDE_COUNT], const struct reach reaches[SIDE_COUNT])
{
    struct keyed_sites members = {0};
    struct group groups[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        groups[side] = (struct group){.all = &sides[side], .reach = &reaches[side]};
        for (uint32_t i = 0; i < sides[side].count; i++) {
            const struct ledger_entry *entry = &sides[side].items[i];
            const uint64_t key[] = {entry->sight.site.kind, entry->name, entry->sight.site.bytes};
            if (entry->sight.site.kind != SITE_CALL && entry->scope == 0 && runs_often(entry->sight.how_often))
                LIST_ADD(members) = (struct keyed_site){hash_64(key, sizeof key), side, i};
        }
    }
    keyed_sites_sort(&members);
    for (struct keyed_sites rest = members, found[SIDE_COUNT]; keyed_sites_next(&rest, found);) {
        if (found[SIDE_BASE].count == 0 || found[SIDE_DIFF].count == 0 ||
            found[SIDE_BASE].count + found[SIDE_DIFF].count > GROUP_LIMIT)
            continue;
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            groups[side].count = 0;
            LIST_EACH (member, found[side]) {
                struct ledger_entry *entry = &sides[side].items[member->index];
                LIST_ADD(groups[side]) = (struct member){entry, way_to(&reaches[side], &entry->sight), false};
            }
        }
        weigh(groups, sides[SIDE_DIFF].items[found[SIDE_DIFF].items->index].sight.site.kind);
    }
    LIST_FREE(groups[SIDE_BASE]);
    LIST_FREE(groups[SIDE_DIFF]);
    LIST_FREE(members);
}
