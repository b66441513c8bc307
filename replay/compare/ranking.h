// The methods that differ, and which of them are the most interesting.
#pragma once

#include "replay/compare/comparison.h"
#include "replay/compare/spool.h"

struct difference {
    uint64_t context;
    uint64_t samples;
    char *name;
    enum tier tier;
    unsigned sections;
    uint32_t bytes[SIDE_COUNT];
    struct spooled listings[SIDE_COUNT]; // empty until they are made
};

enum ranking_kind {
    RANK_HOTTEST,
    RANK_MOST_BYTES_SAVED,
    RANK_MOST_BYTES_ADDED,
    RANK_MOST_PERCENT_SAVED,
    RANK_MOST_PERCENT_ADDED,
    RANK_SAME_SIZE, // the smallest first
    RANK_SMALLEST,  // the easiest to read
    RANK_KIND_COUNT
};

// The leaders of one kind, the first first. Ties go to the lower context, so the order of arrival never matters, and
// the leaders of a whole run are always among the leaders of its shards. A zeroed one is empty.
struct leaders {
    struct difference **items;
    size_t count;
};

// Keeps at most `limit` leaders. Returns the place that the difference took, from 0, or SIZE_MAX.
size_t leaders_offer(struct leaders *ranking, enum ranking_kind kind, size_t limit, struct difference *difference);
void leaders_free(struct leaders *ranking);

int64_t difference_change(const struct difference *difference);
bool difference_is_listed(const struct difference *difference);
// From `base` to `diff`. Growth from nothing counts as 100.
double percent_change(uint64_t base, uint64_t diff);
