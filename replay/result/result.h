// The result of replay, asmdiffs, diff or tpdiff. A run and `jitrr report` both build it from comparisons, so their
// reports cannot disagree.
#pragma once

#include "replay/result/changes.h"
#include "replay/result/problems.h"
#include "replay/result/setup.h"
#include "replay/run/spool.h"
#include "shared/collection/samples.h"

struct difference {
    uint64_t context;
    uint64_t base_context;
    uint64_t samples;
    struct side_samples side_samples[SIDE_COUNT];
    bool is_hot; // it has too many samples for chance
    char *name;
    enum tier tier;
    unsigned sections;
    uint32_t bytes[SIDE_COUNT];
    struct changes changes;
    size_t rank;        // from 1
    bool leads;         // in some ranking or finding, so that it deserves listings
    bool opens_finding; // it is the first method of one
    // Both are empty until they are made. The second is the page's JSON: {"inlines": TEXT, "source": [...]}.
    struct spooled listings[SIDE_COUNT];
    struct spooled annotations[SIDE_COUNT];
};

struct differences {
    LIST_OF(struct difference *);
};

// Each has the most interesting first. Ties go to the lower context, so the order of arrival never matters, and the
// leaders of a whole run are always among the leaders of its shards.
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

// The methods that share a new site or a cause.
struct finding {
    const struct change *site; // NULL for a cause
    struct cause cause;
    struct differences methods; // by rank
    uint64_t hot_samples;
    uint64_t new_sites;
    int64_t change;
    uint32_t number; // of those that were found before it
};

struct findings {
    LIST_OF(struct finding);
};

// Of contexts that both sides compiled.
struct totals {
    uint64_t compared;
    uint64_t different;
    uint64_t smaller;
    uint64_t larger;
    uint64_t bytes[SIDE_COUNT];
    uint64_t instructions[SIDE_COUNT]; // that tpdiff counted
};

enum {
    METRIC_SCALE = 1000
};

// Over the contexts where every side reported the metric as a number.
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

struct damage {
    uint64_t context;
    const char *message;
};

struct compile_cost {
    uint64_t context;
    const char *name;
    enum tier tier;
    uint64_t cpu_microseconds;
    uint64_t memory_bytes;
    uint32_t il_size;
    uint32_t code_size;
};

struct other_tier {
    uint64_t context;
    const char *name;
    enum tier tiers[SIDE_COUNT];
};

struct renamed {
    const char *names[SIDE_COUNT]; // of a type or a method
};

struct not_compiled {
    enum side side;
    const char *name;
    const char *reason;
    bool has_changed; // or is new, or nobody can tell
};

// Set `setup` and zero the rest, add the comparisons in any order, and finish it.
struct result {
    struct setup setup;
    bool drops_clean_rows; // only the comparisons with a problem are kept as details
    uint64_t rows;         // the comparisons that were added
    uint64_t damaged;
    LIST(struct damage) damage;
    struct string_table left_out; // contexts that a named JIT does not fit, counted by their version
    struct totals all;
    struct totals tiers[TIER_COUNT];
    struct problems misses[SIDE_COUNT];
    struct problems failures[SIDE_COUNT];
    uint64_t failed; // on either side, like the next
    uint64_t missed;
    uint64_t missed_bytes;       // as the side that did not miss compiled them
    uint64_t missed_on_both;     // whose size is unknown
    struct string_table metrics; // of struct metric_total

    // Of replay.
    uint64_t code_bytes;
    struct problems mismatches;
    uint64_t mismatched_from_other_builds;
    LIST(struct compile_cost) costliest; // the dearest first
    // Of tpdiff. Each value is the cycles of the two sides.
    struct string_table phases;
    // Of diff: what was not compared.
    struct text_list only[SIDE_COUNT]; // the names of methods that the other side lacks
    LIST(struct other_tier) other_tier;
    LIST(struct difference) added;          // the methods that only the diff has, which have nothing of a base
    LIST(struct not_compiled) not_compiled; // those that changed come first
    LIST(struct renamed) renamed;           // and so was compared
    // Of asmdiffs and diff.
    uint64_t debug_info_only;
    struct sample_totals side_runs[SIDE_COUNT]; // of two recordings
    bool lacks_sampled_calls;                   // in either of them
    struct sample_tally samples;
    struct differences differences;

    // These are made, and all else is put in order, when it is finished.
    uint64_t changed_samples;
    uint64_t profile_only;
    uint64_t unexplained;
    uint64_t unfollowed;                           // new calls
    uint64_t sites[SIDE_COUNT][CHANGE_KIND_COUNT]; // as in struct changes, without those of the profile alone
    struct differences rankings[RANK_KIND_COUNT];
    struct findings new_sites; // the weightiest first, like the next
    struct findings allowed;
    struct findings causes;

    LIST(struct detail) details; // by context
    struct spool spool;          // the comparisons and the listings
    struct buffer packed;
    struct string_table texts;
};

// Where the code differs in asmdiffs or diff, this adds a difference, whose changes the caller may fill in.
bool result_add(struct result *result, const struct comparison *comparison, struct error *error);
// For tpdiff: the counts take the place of the metrics.
bool result_add_counted(struct result *result, struct comparison row, const uint64_t counts[SIDE_COUNT],
                        struct error *error);
void result_add_phase(struct result *result, const char *name, enum side side, uint64_t cycles);
void result_add_cost(struct result *result, struct compile_cost cost);
// A safe copy that lasts as long as the result.
const char *result_text(struct result *result, const char *text);
// Drops the listings that are not among the most interesting. Fails when a context was added twice.
bool result_finish(struct result *result, struct error *error);
void result_free(struct result *result);
// `annotations` may be NULL.
bool result_keep_listing(struct result *result, struct difference *difference, enum side side, struct span text,
                         const json_t *annotations, struct error *error);

// A kept comparison, which points into `storage`. Damaged contexts have none.
bool result_detail(const struct result *result, uint32_t index, struct buffer *storage, struct comparison *row,
                   struct error *error);
// For each of them in turn.
bool result_each_detail(const struct result *result, void (*visit)(void *state, const struct comparison *row),
                        void *state, struct error *error);

static inline uint64_t result_contexts(const struct result *result)
{
    return result->rows + result->damaged;
}

static inline bool result_has_side_samples(const struct result *result)
{
    return result->side_runs[SIDE_BASE].samples > 0 && result->side_runs[SIDE_DIFF].samples > 0;
}

static inline bool result_has_side_totals(const struct result *result)
{
    return result_has_side_samples(result) && !result->lacks_sampled_calls;
}

// In a replay.
static inline uint64_t result_ok(const struct result *result)
{
    return result->rows - result->failed - result->missed;
}

// ranking.c

// The part of finishing that counts the differences, orders them and groups them.
void result_rank(struct result *result);
int64_t difference_change(const struct difference *difference);
bool difference_is_listed(const struct difference *difference);
// From `base` to `diff`. Growth from nothing counts as 100.
double percent_change(uint64_t base, uint64_t diff);

struct time_change {
    double percent; // of CPU time, for a sample may stand for more of it on one side
    bool is_noise;  // two runs of the same code could have given it
};

// From samples of the base's run to samples of the diff's.
struct time_change result_time_change(const struct result *result, uint64_t base, uint64_t diff);

// metrics.c

void result_add_metrics(struct result *result, const struct comparison *comparison);
// NULL when there are too many metrics.
struct metric_total *result_metric(struct result *result, const char *name);
void metric_total_add(struct metric_total *total, const double numbers[SIDE_COUNT]);

// gate.c

// The methods that grew by more than --fail-on allows.
uint64_t result_over_limit(const struct result *result);
// The new sites of the kinds that --fail-on-new names.
uint64_t result_forbidden_sites(const struct result *result);
// The contexts that were to be verified, and have no stored results.
uint64_t result_unverified(const struct result *result);
int result_status(const struct result *result);
