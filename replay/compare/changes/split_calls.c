// What the diff does in only one arm of a new branch has paid for what the other arms allocate in its place.
// Likewise, the base's other arms have paid for what the diff does on all ways.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/marked_explanation.h"

// What leads to a sight in the user's own code.
struct way {
    float share;
    struct test_set tests;
    bool is_sure;
};

// From the start of the compiled method if `end` is NONE, and from that of its callee if it is 0.
static struct way way_from(const struct reach *reach, uint32_t end, const struct sight *sight)
{
    struct way way = {.share = 1, .is_sure = true};
    for (; sight->visit != end; sight = &reach->visits.items[sight->visit].call) {
        const struct summary *method = reach->visits.items[sight->visit].method;
        if (method != NULL && reach_is_own(reach, method))
            way = (struct way){way.share * sight->site.share, tests_of_either(way.tests, sight->site.path.tests),
                               way.is_sure && sight->site.path.has_sure_tests};
    }
    return way;
}

static const struct sight *root_of(const struct reach *reach, const struct sight *sight)
{
    while (sight->visit > 0)
        sight = &reach->visits.items[sight->visit].call;
    return sight;
}

// Whether no one run of the method where their ways part comes to both. A callee is visited after its caller.
static bool exclude_each_other(const struct reach *reach, const struct sight *a, const struct sight *b)
{
    while (a->visit != b->visit) {
        const struct sight **later = a->visit > b->visit ? &a : &b;
        *later = &reach->visits.items[(*later)->visit].call;
    }
    return turns_exclude(a->site.turn, b->site.turn);
}

// An arm must lie behind every test that the base's site lay behind, or it is on a way where the base did nothing.
static void pay_for(const struct new_arms *arms, const struct sight *kept, const struct sight *allocation,
                    struct test_set tests)
{
    const struct reach *reach = &arms->reaches[SIDE_DIFF];
    uint64_t type = mark_of(allocation->site.name, arms->renames).whole;
    LIST(const struct sight *) paid = {0};
    LIST_ADD(paid) = kept;
    LIST_EACH (entry, arms->sides[SIDE_DIFF]) {
        if (entry->is_cancelled || entry->sight.site.kind != SITE_ALLOCATION || entry->name != type ||
            entry->sight.how_often > allocation->how_often ||
            !tests_include(way_from(reach, NONE, &entry->sight).tests, tests))
            continue;
        entry->is_cancelled = true;
        LIST_EACH (other, paid)
            entry->is_cancelled &= exclude_each_other(reach, *other, &entry->sight);
        if (entry->is_cancelled)
            LIST_ADD(paid) = &entry->sight;
    }
    LIST_FREE(paid);
}

void new_arms_pay(const struct new_arms *arms, const struct sight *earlier, const struct sight *kept)
{
    struct reach *base = &arms->reaches[SIDE_BASE];
    struct way way = way_from(base, NONE, earlier), now = way_from(&arms->reaches[SIDE_DIFF], NONE, kept);
    if (!way.is_sure || !tests_include(now.tests, way.tests) || now.share >= way.share * (1 - SHARE_ERROR))
        return;
    if (earlier->site.kind == SITE_ALLOCATION) {
        pay_for(arms, kept, earlier, way.tests);
    } else if (earlier->site.kind == SITE_CALL) {
        reach_follow(base, *earlier, (struct following_rules){.skips_rare = true});
        LIST_EACH (sight, base->allocations)
            pay_for(arms, kept, sight, way.tests);
    }
}

// The test that a call has left may have moved into the callee, have been there too, or only have spared a loop.
static bool callee_decides(const struct new_arms *arms, const struct sight *root, const struct sight *earlier,
                           const struct sight *now)
{
    const struct reach *diff = &arms->reaches[SIDE_DIFF];
    struct test_set tests = way_from(diff, 0, now).tests;
    return now->visit > 0 && (!tests_include(way_from(&arms->reaches[SIDE_BASE], 0, earlier).tests, tests) ||
                              (root->site.path.has_sure_tests && tests_include(tests, root->site.path.tests)) ||
                              now->how_often > root_of(diff, now)->how_often);
}

bool joined_arms_pay(const struct new_arms *arms, const struct sight *earlier, const struct sight *now)
{
    const struct reach *base = &arms->reaches[SIDE_BASE];
    const struct sight *root = root_of(base, earlier);
    if (!root->site.path.is_surpassed)
        return false;
    if (callee_decides(arms, root, earlier, now))
        return true;
    LIST_EACH (entry, arms->sides[SIDE_BASE]) {
        const struct summary_site *site = &entry->sight.site;
        bool did_the_same =
            !entry->is_cancelled && site->name == earlier->site.name && runs_often(entry->sight.how_often);
        // An arm that calls a throw helper was no way around it.
        bool threw = entry->sight.visit == 0 && summary_has_code(site->callee) && site->callee->only_throws;
        if ((did_the_same || threw) && exclude_each_other(base, &entry->sight, earlier)) {
            entry->is_cancelled = true;
            return true;
        }
    }
    return false;
}
