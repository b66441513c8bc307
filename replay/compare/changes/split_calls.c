// What the diff does in only one arm of a new branch has paid for what the other arms allocate in its place.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/marked_explanation.h"
#include "replay/compare/changes/ways.h"

// An arm must lie behind every test that the base's site lay behind, or it is on a way where the base did nothing.
static void pay_for(const struct new_arms *arms, const struct sight *kept, const struct sight *allocation,
                    const struct way *before)
{
    const struct reach *reach = &arms->reaches[SIDE_DIFF];
    uint64_t type = mark_of(allocation->site.name, arms->renames).whole;
    LIST(const struct sight *) paid = {0};
    LIST_ADD(paid) = kept;
    LIST_EACH (entry, arms->sides[SIDE_DIFF]) {
        if (entry->is_cancelled || entry->sight.site.kind != SITE_ALLOCATION || entry->name != type ||
            entry->sight.how_often > allocation->how_often)
            continue;
        struct way way = way_to(reach, &entry->sight);
        entry->is_cancelled = way_includes(&way, before);
        LIST_EACH (other, paid)
            entry->is_cancelled &= sights_exclude(reach, *other, &entry->sight);
        if (entry->is_cancelled)
            LIST_ADD(paid) = &entry->sight;
    }
    LIST_FREE(paid);
}

// The earlier way's conditions as the diff has them. For each that is gone, the outermost new one is taken to be it.
static struct way as_edited(const struct way *earlier, const struct way *now, bool *has_further)
{
    struct way edited = {0};
    uint32_t gone[2] = {0}; // by whether they are idle
    LIST_EACH (condition, *earlier)
        gone[condition->sort == CONDITION_IS_IDLE] += !way_has(now, *condition);
    for (uint32_t i = now->count; i-- > 0;) {
        struct condition condition = now->items[i];
        uint32_t *left = &gone[condition.sort == CONDITION_IS_IDLE && gone[true] > 0];
        bool is_old = way_has(earlier, condition);
        if (is_old || *left > 0)
            edited.items[edited.count++] = condition;
        else
            *has_further = true;
        *left -= !is_old && *left > 0;
    }
    edited.is_sure = gone[false] == 0;
    return edited;
}

void new_arms_pay(const struct new_arms *arms, const struct sight *earlier, const struct sight *kept)
{
    struct reach *base = &arms->reaches[SIDE_BASE];
    struct way way = way_to(base, earlier), now = way_to(&arms->reaches[SIDE_DIFF], kept);
    bool has_further = false;
    struct way before = as_edited(&way, &now, &has_further);
    if (!way.is_sure || !before.is_sure ||
        !(way_includes(&now, &way) ? now.share < way.share * (1 - SHARE_ERROR) : has_further))
        return;
    if (earlier->site.kind == SITE_ALLOCATION) {
        pay_for(arms, kept, earlier, &before);
    } else if (earlier->site.kind == SITE_CALL) {
        reach_follow(base, *earlier, (struct following_rules){.skips_rare = true});
        LIST_EACH (sight, base->allocations)
            pay_for(arms, kept, sight, &before);
    }
}
