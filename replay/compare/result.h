// The result of a comparison. A run and `jitrr report` both build it from comparisons, so their reports cannot
// disagree.
#pragma once

#include "replay/compare/setup.h"
#include "replay/run/problems.h"
#include "replay/run/spool.h"
#include "shared/collection/samples.h"

struct site_counts {
    uint64_t added[CHANGE_KIND_COUNT];
    uint64_t gone[CHANGE_KIND_COUNT];
};

struct difference {
    uint64_t context;
    uint64_t base_context;
    uint64_t samples;
    bool is_hot; // it has too many samples for chance
    char *name;
    enum tier tier;
    unsigned sections;
    uint32_t bytes[SIDE_COUNT];
    bool profile_only;
    struct site_counts sites;
    struct spooled changes;
    size_t rank; // from 1
    bool leads;  // in some ranking, so that it deserves listings
    // Both are empty until they are made. The second is JSON: {"inlines": TEXT, "source": [{"instruction", ...}]}.
    struct spooled listings[SIDE_COUNT];
    struct spooled annotations[SIDE_COUNT];
};

enum ranking_kind {
    RANK_HOTTEST,
    RANK_MOST_NEW_SITES,
    RANK_MOST_BYTES_SAVED,
    RANK_MOST_BYTES_ADDED,
    RANK_MOST_PERCENT_SAVED,
    RANK_MOST_PERCENT_ADDED,
    RANK_SAME_SIZE,    // the smallest first
    RANK_SMALLEST,     // the easiest to read
    RANK_PROFILE_ONLY, // which no other ranking has
    RANK_KIND_COUNT
};

// The differences of one kind, the most interesting first. Ties go to the lower context, so the order of arrival never
// matters, and the leaders of a whole run are always among the leaders of its shards.
struct leaders {
    struct difference **items;
    size_t count;
};

// The methods that share a new site or a cause. It is the value of a row whose text is the JSON of that.
struct finding {
    uint64_t hot_samples;
    uint64_t new_sites;
    int64_t change;
    size_t count;
    const struct difference *methods[]; // by rank
};

// Of contexts that both sides compiled.
struct totals {
    uint64_t compared;
    uint64_t different;
    uint64_t smaller;
    uint64_t larger;
    uint64_t bytes[SIDE_COUNT];
};

enum {
    METRIC_SCALE = 1000
};

// Over the contexts where both sides reported the metric as a number.
struct metric_total {
    uint64_t compared;
    uint64_t lower;
    uint64_t higher;
    int64_t sums[SIDE_COUNT]; // in parts of METRIC_SCALE, so that the order of adding does not matter
};

struct PACKED detail {
    uint64_t context;
    struct spooled comparison;
};

// Zero it, fill in `setup`, add the comparisons in any order, and finish it.
struct diff_result {
    struct diff_setup setup;
    uint64_t damaged;
    struct string_table left_out;      // contexts that a named JIT does not fit, counted by their version
    struct text_list only[SIDE_COUNT]; // the names of methods that the other side lacks
    json_t *other_tier;                // NULL, or the pairs that were not compared for their tiers
    struct totals all;
    struct totals tiers[TIER_COUNT];
    uint64_t debug_info_only;
    uint64_t profile_only;
    uint64_t unexplained;
    uint64_t over_limit; // methods that grew by more than `setup.fail_on`
    struct site_counts sites;
    struct problems misses[SIDE_COUNT];
    struct problems failures[SIDE_COUNT];
    uint64_t failed; // on either side, like the next
    uint64_t missed;
    uint64_t missed_bytes;   // as the side that did not miss compiled them
    uint64_t missed_on_both; // whose size is unknown
    struct sample_tally samples;
    uint64_t changed_samples;
    struct string_table metrics; // of struct metric_total

    // The rest is in order once the result is finished.
    struct difference **differences; // by rank
    struct leaders rankings[RANK_KIND_COUNT];
    struct string_table new_sites; // of struct finding, the weightiest first, like the next
    struct string_table causes;
    struct text_list metric_names;
    struct buffer details; // of struct detail, by context
    struct spool spool;    // the comparisons and the listings
    struct buffer packed;
};

// `added` is set to the difference, or to NULL when the code is the same.
bool diff_result_add(struct diff_result *result, const struct comparison *comparison, struct difference **added,
                     struct error *error);
// Drops the listings that are not among the most interesting. Fails when a context was added twice.
bool diff_result_finish(struct diff_result *result, struct error *error);
void diff_result_free(struct diff_result *result);
// `annotations` may be NULL.
bool diff_result_keep_listing(struct diff_result *result, struct difference *difference, enum side side,
                              struct span text, const json_t *annotations, struct error *error);

// Damaged contexts have no details.
size_t diff_result_detail_count(const struct diff_result *result);
// The comparison points into `storage`.
bool diff_result_detail(const struct diff_result *result, size_t index, struct buffer *storage,
                        struct comparison *comparison, struct error *error);
// A difference's changes or annotations: an empty object when there are none, and NULL on failure.
json_t *diff_result_json(const struct diff_result *result, struct spooled place, struct error *error);
uint64_t diff_result_contexts(const struct diff_result *result);
size_t diff_result_listed(const struct diff_result *result);
// The new sites of the kinds that --fail-on-new names.
uint64_t diff_result_forbidden_sites(const struct diff_result *result);
int diff_result_status(const struct diff_result *result);

// leaders.c

// The part of finishing that orders the differences and groups them.
bool diff_result_rank(struct diff_result *result, struct error *error);
int64_t difference_change(const struct difference *difference);
bool difference_is_listed(const struct difference *difference);
uint64_t site_total(const uint64_t counts[CHANGE_KIND_COUNT]);
// From `base` to `diff`. Growth from nothing counts as 100.
double percent_change(uint64_t base, uint64_t diff);

// metrics.c

void diff_result_add_metrics(struct diff_result *result, const struct comparison *comparison);
void diff_result_sort_metrics(struct diff_result *result);
