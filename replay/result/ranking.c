// Which of the methods that differ are the most interesting.
#include "replay/result/result.h"

#include <math.h>

enum {
    // Of machine code on both sides. Its listings make some 30 MB of a page.
    BYTES_LISTED_FOR_FINDINGS = 2 << 20
};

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

// Counts vary by their square root, or more where a signal stands for several. So does a machine's speed, by some
// percent.
struct time_change result_time_change(const struct result *result, uint64_t base, uint64_t diff)
{
    static const double deviations = 4, part_of_base = 0.1, finest_step = 4;
    double base_step = samples_interval_milliseconds(&result->side_runs[SIDE_BASE]);
    double diff_step = samples_interval_milliseconds(&result->side_runs[SIDE_DIFF]);
    double before = (double)base * base_step, after = (double)diff * diff_step, change = fabs(after - before);
    // At a finer interval, the sampler passes over signals to keep its cost down.
    double variance = before * fmax(base_step, finest_step) + after * fmax(diff_step, finest_step);
    return (struct time_change){before > 0 ? 100 * (after - before) / before : 100,
                                change <= deviations * sqrt(variance) || change <= part_of_base * before};
}

static uint64_t new_sites(const struct difference *difference)
{
    return changes_count(&difference->changes.sites[SIDE_DIFF], (uint64_t[CHANGE_KIND_COUNT]){0});
}

static uint64_t hot_samples(const struct difference *difference)
{
    const struct side_samples *sides = difference->side_samples;
    return difference->is_hot ? difference->samples + sides[SIDE_BASE].elsewhere + sides[SIDE_DIFF].elsewhere : 0;
}

// Higher is more interesting, and what is not above 0 does not belong to the kind.
static double score(enum ranking_kind kind, const struct difference *difference)
{
    double change = (double)difference_change(difference);
    double percent = percent_change(difference->bytes[SIDE_BASE], difference->bytes[SIDE_DIFF]);
    double smallness = 1 / (1.0 + difference->bytes[SIDE_BASE] + difference->bytes[SIDE_DIFF]);
    if (difference->changes.profile_only != (kind == RANK_PROFILE_ONLY))
        return 0;
    switch (kind) {
    case RANK_HOTTEST:
        return (double)hot_samples(difference);
    case RANK_MOST_NEW_SITES:
        return (double)new_sites(difference);
    case RANK_PROFILE_ONLY:
        return 1 / (double)difference->rank;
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

// A shard cannot know which of its methods open a finding of the whole run, so there each one uses up room.
static void lead_with_findings(struct result *result)
{
    uint64_t bytes = 0;
    LIST_EACH (each, result->differences) {
        struct difference *method = *each;
        bool is_wanted =
            method->opens_finding || (method->changes.unfollowed.count > 0 && !method->changes.profile_only);
        if (is_wanted || result->setup.kind == RUN_ASMDIFFS)
            bytes += method->bytes[SIDE_BASE] + method->bytes[SIDE_DIFF];
        method->leads = is_wanted && bytes <= BYTES_LISTED_FOR_FINDINGS;
    }
    uint32_t listed = 0;
    LIST_EACH (method, result->added) {
        if (method->changes.sites[SIDE_DIFF].count == 0)
            continue;
        bytes += method->bytes[SIDE_DIFF];
        method->leads = listed++ < result->setup.listing_limit || bytes <= BYTES_LISTED_FOR_FINDINGS;
    }
}

static void find_leaders(struct result *result)
{
    if (result->setup.listing_limit > 0)
        lead_with_findings(result);
    for (enum ranking_kind kind = 0; kind < RANK_KIND_COUNT; kind++) {
        struct differences *leaders = &result->rankings[kind];
        LIST_EACH (method, result->differences) {
            if (score(kind, *method) > 0)
                LIST_ADD(*leaders) = *method;
        }
        LIST_SORT_WITH(*leaders, leader_first, &kind);
        for (uint32_t i = 0; i < leaders->count && i < result->setup.listing_limit; i++)
            leaders->items[i]->leads = true;
    }
    LIST_EACH (method, result->differences) {
        if (!(*method)->leads)
            memset((*method)->listings, 0, sizeof(*method)->listings);
    }
}

// The first figure that differs decides, and the greater comes first.
static int greater_first(const uint64_t (*figures)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (figures[i][0] != figures[i][1])
            return figures[i][0] > figures[i][1] ? -1 : 1;
    }
    return 0;
}

static int by_rank(const void *left_item, const void *right_item)
{
    const struct difference *left = *(struct difference *const *)left_item;
    const struct difference *right = *(struct difference *const *)right_item;
    const uint64_t figures[][2] = {
        {!left->changes.profile_only, !right->changes.profile_only},
        {hot_samples(left), hot_samples(right)},
        {new_sites(left), new_sites(right)},
        {(uint64_t)llabs(difference_change(left)), (uint64_t)llabs(difference_change(right))},
        {~left->context, ~right->context},
    };
    return greater_first(figures, COUNT_OF(figures));
}

// Write barriers come with every store of a reference, so they follow the other kinds.
static uint64_t standing(const struct change *site)
{
    return site == NULL || !runs_often(site->how_often) ? 0 : site->kind == CHANGE_WRITE_BARRIER ? 1 : 2;
}

static int weightiest_first(const void *left_item, const void *right_item)
{
    const struct finding *left = left_item;
    const struct finding *right = right_item;
    const uint64_t figures[][2] = {
        {standing(left->site), standing(right->site)},
        {left->hot_samples, right->hot_samples},
        {left->new_sites, right->new_sites},
        {(uint64_t)llabs(left->change), (uint64_t)llabs(right->change)},
        {~left->number, ~right->number},
    };
    return greater_first(figures, COUNT_OF(figures));
}

// `keys` has a row for each of the findings. Takes `key`.
static void add_to_finding(struct findings *findings, struct string_table *keys, char *key, struct finding subject,
                           struct difference *method, uint64_t its_new_sites)
{
    subject.number = (uint32_t)string_table_add(keys, key)->number;
    free(key);
    if (subject.number == findings->count) {
        LIST_ADD(*findings) = subject;
        method->opens_finding = true;
    }
    struct finding *finding = &findings->items[subject.number];
    if (finding->methods.count > 0 && finding->methods.items[finding->methods.count - 1] == method)
        return;
    LIST_ADD(finding->methods) = method;
    finding->hot_samples += hot_samples(method);
    finding->new_sites += its_new_sites;
    finding->change += difference_change(method);
}

static char *site_key(const struct change *site)
{
    return site->cause != 0
               ? must_format("%llx %d", (unsigned long long)site->cause, runs_often(site->how_often))
               : must_format("%s\n%s\n%s\n%u %u %d %s\n%s\n%s", site->text, site->method, site->file, site->line,
                             site->il_offset, runs_often(site->how_often), site->form, site->callee, site->dispatch);
}

static void group(struct result *result)
{
    struct string_table sites = {0};
    struct string_table allowed = {0};
    struct string_table causes = {0};
    LIST_EACH (each, result->differences) {
        const struct changes *changes = &(*each)->changes;
        if (changes->profile_only)
            continue;
        uint64_t count = new_sites(*each);
        LIST_EACH (site, changes->sites[SIDE_DIFF])
            add_to_finding(&result->new_sites, &sites, site_key(site), (struct finding){.site = site}, *each, count);
        LIST_EACH (site, changes->allowed)
            add_to_finding(&result->allowed, &allowed, site_key(site), (struct finding){.site = site}, *each, count);
        // A method's own IL and the same IL in its callers are one cause.
        LIST_EACH (own, changes->causes) {
            struct cause cause = {own->kind == CAUSE_INLINEE ? CAUSE_IL : own->kind, own->method};
            add_to_finding(&result->causes, &causes, cause_text(cause, true), (struct finding){.cause = cause}, *each,
                           count);
        }
    }
    string_table_free(&sites);
    string_table_free(&allowed);
    string_table_free(&causes);
    LIST_SORT(result->new_sites, weightiest_first);
    LIST_SORT(result->causes, weightiest_first);
}

void result_rank(struct result *result)
{
    LIST_SORT(result->differences, by_rank);
    for (uint32_t i = 0; i < result->differences.count; i++) {
        struct difference *method = result->differences.items[i];
        method->rank = i + 1;
        result->changed_samples += method->samples;
        result->profile_only += method->changes.profile_only;
        result->unfollowed += method->changes.profile_only ? 0 : method->changes.unfollowed.count;
        result->unexplained += method->changes.unexplained != NULL;
        for (enum side side = 0; side < SIDE_COUNT && !method->changes.profile_only; side++)
            changes_count(&method->changes.sites[side], result->sites[side]);
    }
    group(result);
    find_leaders(result);
}
