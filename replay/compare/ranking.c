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

uint64_t site_total(const uint64_t counts[CHANGE_KIND_COUNT])
{
    uint64_t total = 0;
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        total += counts[kind];
    return total;
}

static uint64_t hot_samples(const struct difference *difference)
{
    return difference->is_hot ? difference->samples : 0;
}

// Higher is more interesting, and what is not above 0 does not belong to the kind.
static double score(enum ranking_kind kind, const struct difference *difference)
{
    double change = (double)difference_change(difference);
    double percent = percent_change(difference->bytes[SIDE_BASE], difference->bytes[SIDE_DIFF]);
    double smallness = 1 / (1.0 + difference->bytes[SIDE_BASE] + difference->bytes[SIDE_DIFF]);
    if (difference->profile_only != (kind == RANK_PROFILE_ONLY))
        return 0;
    switch (kind) {
    case RANK_HOTTEST:
        return (double)hot_samples(difference);
    case RANK_MOST_NEW_SITES:
        return (double)site_total(difference->sites.added);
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

static void find_leaders(struct diff_result *result)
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
        {!left->profile_only, !right->profile_only},
        {hot_samples(left), hot_samples(right)},
        {site_total(left->sites.added), site_total(right->sites.added)},
        {(uint64_t)llabs(difference_change(left)), (uint64_t)llabs(difference_change(right))},
        {~left->context, ~right->context},
    };
    return greater_first(figures, COUNT_OF(figures));
}

static int weightiest_first(const void *left_item, const void *right_item)
{
    const struct string_row *rows[] = {*(struct string_row *const *)left_item, *(struct string_row *const *)right_item};
    const struct finding *left = rows[0]->value;
    const struct finding *right = rows[1]->value;
    const uint64_t figures[][2] = {
        {left->hot_samples, right->hot_samples},
        {left->new_sites, right->new_sites},
        {(uint64_t)llabs(left->change), (uint64_t)llabs(right->change)},
        {~rows[0]->number, ~rows[1]->number},
    };
    return greater_first(figures, COUNT_OF(figures));
}

static void add_to_finding(struct string_table *findings, const json_t *subject, const struct difference *method)
{
    char *text = json_dumps(subject, JSON_COMPACT | JSON_ENCODE_ANY);
    struct string_row *row = string_table_add(findings, text);
    free(text);
    struct finding *finding = row->value != NULL ? row->value : must_allocate(1, sizeof *finding);
    if (finding->count == 0 || finding->methods[finding->count - 1] != method) {
        if ((finding->count & (finding->count + 1)) == 0)
            finding = must_resize(finding, 1, sizeof *finding + (2 * finding->count + 1) * sizeof(struct difference *));
        finding->methods[finding->count++] = method;
        finding->hot_samples += hot_samples(method);
        finding->new_sites += site_total(method->sites.added);
        finding->change += difference_change(method);
    }
    row->value = finding;
}

// A method's own IL and the same IL in its callers are one cause.
static void add_to_findings(struct diff_result *result, json_t *changes, const struct difference *method)
{
    const json_t *sites = json_object_get(changes, "new");
    for (size_t i = 0; i < json_array_size(sites); i++)
        add_to_finding(&result->new_sites, json_array_get(sites, i), method);
    const json_t *causes = json_object_get(changes, "causes");
    for (size_t i = 0; i < json_array_size(causes); i++) {
        json_t *cause = json_array_get(causes, i);
        if (json_object_get(cause, "method") != NULL) {
            json_object_set_new(cause, "kind", json_string("il"));
            json_object_set_new(cause, "text", json_sprintf("the IL of %s", json_text(cause, "method")));
        }
        add_to_finding(&result->causes, cause, method);
    }
}

bool diff_result_rank(struct diff_result *result, struct error *error)
{
    if (result->all.different > 0)
        qsort(result->differences, result->all.different, sizeof(struct difference *), by_rank);
    for (size_t i = 0; i < result->all.different; i++) {
        struct difference *method = result->differences[i];
        method->rank = i + 1;
        json_t *changes = diff_result_json(result, method->changes, error);
        if (changes == NULL)
            return false;
        if (!method->profile_only)
            add_to_findings(result, changes, method);
        json_decref(changes);
    }
    struct string_table *const tables[] = {&result->new_sites, &result->causes};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (tables[i]->count > 0)
            qsort(tables[i]->rows, tables[i]->count, sizeof(struct string_row *), weightiest_first);
    }
    find_leaders(result);
    return true;
}
