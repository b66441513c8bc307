// Which of the methods that differ are the most interesting.
#include <stdlib.h>

#include "replay/compare/result.h"
#include "shared/support/memory.h"

int64_t difference_change(const struct difference *difference)
{
    return (int64_t)difference->bytes[SIDE_DIFF] - (int64_t)difference->bytes[SIDE_BASE];
}

bool difference_is_listed(const struct difference *difference)
{
    return difference->listings[SIDE_BASE].size > 0 || difference->listings[SIDE_DIFF].size > 0;
}

double percent_change(uint64_t base, uint64_t diff)
{
    if (base == 0)
        return diff == 0 ? 0 : 100;
    return 100 * ((double)diff - (double)base) / (double)base;
}

// Higher is more interesting, and what is not above 0 does not belong to the kind.
static double score(enum ranking_kind kind, const struct difference *difference)
{
    double change = (double)difference_change(difference);
    double percent = percent_change(difference->bytes[SIDE_BASE], difference->bytes[SIDE_DIFF]);
    double smallness = 1 / (1.0 + difference->bytes[SIDE_BASE] + difference->bytes[SIDE_DIFF]);
    switch (kind) {
    case RANK_HOTTEST:
        return (double)difference->samples;
    case RANK_MOST_BYTES_SAVED:
        return -change;
    case RANK_MOST_BYTES_ADDED:
        return change;
    case RANK_MOST_PERCENT_SAVED:
        return -percent;
    case RANK_MOST_PERCENT_ADDED:
        return percent;
    case RANK_SAME_SIZE:
        return difference_change(difference) == 0 ? smallness : 0;
    default:
        return smallness;
    }
}

static int leader_first(const void *left_item, const void *right_item, void *kind)
{
    const struct difference *left = *(struct difference *const *)left_item;
    const struct difference *right = *(struct difference *const *)right_item;
    double lead = score(*(enum ranking_kind *)kind, left) - score(*(enum ranking_kind *)kind, right);
    return lead > 0 || (lead == 0 && left->context < right->context) ? -1 : 1;
}

void diff_result_rank(struct diff_result *result)
{
    for (enum ranking_kind kind = 0; kind < RANK_KIND_COUNT; kind++) {
        struct leaders *leaders = &result->rankings[kind];
        leaders->items = must_allocate(result->all.different + 1, sizeof(struct difference *));
        for (size_t i = 0; i < result->all.different; i++) {
            if (score(kind, result->differences[i]) > 0)
                leaders->items[leaders->count++] = result->differences[i];
        }
        qsort_r(leaders->items, leaders->count, sizeof(struct difference *), leader_first, &kind);
        for (size_t i = 0; i < leaders->count && i < result->setup.listing_limit; i++)
            leaders->items[i]->leads = true;
    }
}
