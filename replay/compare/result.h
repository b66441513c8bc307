// The result of asmdiffs. A run and `jitrr report` both build it from comparisons, so their reports cannot disagree.
#pragma once

#include "replay/compare/problems.h"
#include "replay/compare/setup.h"
#include "replay/compare/spool.h"
#include "shared/collection/samples.h"

struct difference {
    uint64_t context;
    uint64_t samples;
    char *name;
    enum tier tier;
    unsigned sections;
    uint32_t bytes[SIDE_COUNT];
    bool leads;                          // in some ranking, so that it deserves listings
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

// The differences of one kind, the most interesting first. Ties go to the lower context, so the order of arrival never
// matters, and the leaders of a whole run are always among the leaders of its shards.
struct leaders {
    struct difference **items;
    size_t count;
};

// Of contexts that both sides compiled.
struct totals {
    uint64_t compared;
    uint64_t different;
    uint64_t smaller;
    uint64_t larger;
    uint64_t bytes[SIDE_COUNT];
};

struct PACKED detail {
    uint64_t context;
    struct spooled comparison;
};

// Zero it, fill in `setup`, add the comparisons in any order, and finish it.
struct diff_result {
    struct diff_setup setup;
    uint64_t damaged;
    struct totals all;
    struct totals tiers[TIER_COUNT];
    uint64_t debug_info_only;
    uint64_t over_limit; // methods that grew by more than `setup.fail_on`
    struct problems misses[SIDE_COUNT];
    struct problems failures[SIDE_COUNT];
    struct sample_tally samples;
    uint64_t changed_samples;

    struct difference **differences; // once finished: the hottest first, then by context
    struct leaders rankings[RANK_KIND_COUNT];
    struct text_list metric_names; // once finished: sorted
    struct buffer details;         // of struct detail; once finished: by context
    struct spool spool;            // the comparisons and the listings
    struct buffer packed;
};

// `added` is set to the difference, or to NULL when the code is the same.
bool diff_result_add(struct diff_result *result, const struct comparison *comparison, struct difference **added,
                     struct error *error);
// Drops the listings that are not among the most interesting. Fails when a context was added twice.
bool diff_result_finish(struct diff_result *result, struct error *error);
void diff_result_free(struct diff_result *result);

// The part of finishing that fills `rankings`.
void diff_result_rank(struct diff_result *result);
bool diff_result_keep_listing(struct diff_result *result, struct difference *difference, enum side side,
                              struct span text, struct error *error);

// Damaged contexts have no details.
size_t diff_result_detail_count(const struct diff_result *result);
// The comparison points into `storage`.
bool diff_result_detail(const struct diff_result *result, size_t index, struct buffer *storage,
                        struct comparison *comparison, struct error *error);
uint64_t diff_result_contexts(const struct diff_result *result);
size_t diff_result_listed(const struct diff_result *result);
// The percentage of all samples, those in precompiled and native code too.
double diff_result_sample_share(const struct diff_result *result, uint64_t samples);
// The exit status of asmdiffs.
int diff_result_status(const struct diff_result *result);

int64_t difference_change(const struct difference *difference);
bool difference_is_listed(const struct difference *difference);
// From `base` to `diff`. Growth from nothing counts as 100.
double percent_change(uint64_t base, uint64_t diff);
