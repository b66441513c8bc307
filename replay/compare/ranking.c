#include "replay/compare/ranking.h"

#include <stdlib.h>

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

static size_t find_place(const struct leaders *ranking, enum ranking_kind kind, const struct difference *difference)
{
    double own = score(kind, difference);
    size_t low = 0;
    for (size_t high = ranking->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct difference *rival = ranking->items[middle];
        double theirs = score(kind, rival);
        if (theirs > own || (theirs == own && rival->context < difference->context))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t leaders_offer(struct leaders *ranking, enum ranking_kind kind, size_t limit, struct difference *difference)
{
    size_t place = score(kind, difference) > 0 ? find_place(ranking, kind, difference) : limit;
    if (place >= limit)
        return SIZE_MAX;
    if (ranking->count < limit)
        ranking->items = must_resize(ranking->items, ++ranking->count, sizeof(struct difference *));
    memmove(ranking->items + place + 1, ranking->items + place,
            (ranking->count - 1 - place) * sizeof(struct difference *));
    ranking->items[place] = difference;
    return place;
}

void leaders_free(struct leaders *ranking)
{
    free(ranking->items);
    *ranking = (struct leaders){0};
}
