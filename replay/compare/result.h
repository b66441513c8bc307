// The result of asmdiffs. A run and `jitrr report` both build it from comparisons, so their reports cannot disagree.
#pragma once

#include "replay/compare/problems.h"
#include "replay/compare/ranking.h"
#include "replay/compare/setup.h"
#include "shared/collection/samples.h"

enum {
    // Each ranking is at least this long, however few listings are asked for.
    LEADERS_SHOWN = 10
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

// `candidate` is set to the difference if it may come to deserve listings.
bool diff_result_add(struct diff_result *result, const struct comparison *comparison, struct difference **candidate,
                     struct error *error);
// Drops the listings that did not stay among the most interesting. Fails when a context was added twice.
bool diff_result_finish(struct diff_result *result, struct error *error);
void diff_result_free(struct diff_result *result);

// Appends to `chosen` a pointer to each difference that deserves listings, in the order of their contexts.
void diff_result_choose(const struct diff_result *result, struct buffer *chosen);
bool diff_result_keep_listing(struct diff_result *result, struct difference *difference, enum side side,
                              struct span text, struct error *error);

// The difference of `context` in an array of pointers that is in the order of contexts, or NULL.
struct difference *find_difference(const struct buffer *differences, uint64_t context);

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
