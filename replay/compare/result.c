#include "replay/compare/result.h"

#include <inttypes.h>
#include <stdlib.h>

#include "replay/compare/replayer.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

enum {
    // Far above what any JIT reports. It keeps details.csv a table.
    METRIC_LIMIT = 1000
};

static void add_to_totals(struct totals *totals, const struct comparison *comparison)
{
    uint32_t base = comparison->sides[SIDE_BASE].code_size;
    uint32_t diff = comparison->sides[SIDE_DIFF].code_size;
    totals->compared++;
    totals->bytes[SIDE_BASE] += base;
    totals->bytes[SIDE_DIFF] += diff;
    if (comparison_changes_code(comparison)) {
        totals->different++;
        totals->smaller += diff < base;
        totals->larger += diff > base;
    }
}

static struct difference *add_difference(struct diff_result *result, const struct comparison *comparison,
                                         uint64_t samples)
{
    struct difference *difference = must_allocate(1, sizeof *difference);
    *difference = (struct difference){
        .context = comparison->context,
        .samples = samples,
        .name = must_duplicate(comparison->name),
        .tier = comparison->tier,
        .sections = comparison->sections,
        .bytes = {comparison->sides[SIDE_BASE].code_size, comparison->sides[SIDE_DIFF].code_size},
    };
    size_t count = result->all.different;
    if ((count & (count - 1)) == 0)
        result->differences = must_resize(result->differences, 2 * count, sizeof(struct difference *));
    result->differences[count - 1] = difference;

    const struct diff_setup *setup = &result->setup;
    result->changed_samples += samples;
    if (setup->fail_on >= 0)
        result->over_limit +=
            percent_change(difference->bytes[SIDE_BASE], difference->bytes[SIDE_DIFF]) > setup->fail_on;
    return difference;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void note_metric_names(struct text_list *names, struct span metrics)
{
    const char *name;
    const char *value;
    while (names->count < METRIC_LIMIT && metrics_next(&metrics, &name, &value)) {
        if (names->count == 0 || bsearch(&name, names->items, names->count, sizeof name, compare_texts) == NULL) {
            text_list_add(names, name);
            qsort(names->items, names->count, sizeof name, compare_texts);
        }
    }
}

// Returns whether both sides compiled.
static bool add_outcomes(struct diff_result *result, const struct comparison *comparison)
{
    bool compiled = true;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        enum side_status status = comparison->sides[side].status;
        if (status == STATUS_MISSING)
            problems_add(&result->misses[side], comparison, side);
        if (status == STATUS_FAILED)
            problems_add(&result->failures[side], comparison, side);
        note_metric_names(&result->metric_names, comparison->sides[side].metrics);
        compiled &= status == STATUS_OK;
    }
    return compiled;
}

// Fills `safe` with the comparison as it was stored.
static bool add_detail(struct diff_result *result, const struct comparison *comparison, struct comparison *safe,
                       struct error *error)
{
    result->packed.size = 0;
    comparison_pack(comparison, &result->packed);
    struct span packed = {result->packed.bytes, result->packed.size};
    struct spooled place;
    if (!spool_append(&result->spool, packed, &place, error))
        return false;
    buffer_append(&result->details, &(struct detail){comparison->context, place}, sizeof(struct detail));
    return comparison_unpack(&packed, safe) || error_set(error, "the result of a context is malformed");
}

bool diff_result_add(struct diff_result *result, const struct comparison *comparison, struct difference **added,
                     struct error *error)
{
    *added = NULL;
    struct comparison safe;
    if (!add_detail(result, comparison, &safe, error))
        return false;
    uint64_t samples = sample_tally_add(&result->samples, safe.samples);
    if (!add_outcomes(result, &safe))
        return true;
    add_to_totals(&result->all, &safe);
    add_to_totals(&result->tiers[safe.tier], &safe);
    if (comparison_changes_code(&safe))
        *added = add_difference(result, &safe, samples);
    else if (safe.sections != 0)
        result->debug_info_only++;
    return true;
}

static int compare_numbers(uint64_t left, uint64_t right)
{
    return (left > right) - (left < right);
}

static int details_by_context(const void *left, const void *right)
{
    return compare_numbers(((const struct detail *)left)->context, ((const struct detail *)right)->context);
}

static int hottest_first(const void *left_item, const void *right_item)
{
    const struct difference *left = *(struct difference *const *)left_item;
    const struct difference *right = *(struct difference *const *)right_item;
    int order = compare_numbers(right->samples, left->samples);
    return order != 0 ? order : compare_numbers(left->context, right->context);
}

bool diff_result_finish(struct diff_result *result, struct error *error)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_table_sort(&result->misses[side].causes);
        string_table_sort(&result->failures[side].causes);
    }
    if (result->all.different > 0)
        qsort(result->differences, result->all.different, sizeof(struct difference *), hottest_first);
    diff_result_rank(result);
    for (size_t i = 0; i < result->all.different; i++) {
        if (!result->differences[i]->leads)
            memset(result->differences[i]->listings, 0, sizeof result->differences[i]->listings);
    }

    struct detail *details = (struct detail *)result->details.bytes;
    size_t count = diff_result_detail_count(result);
    if (count > 0)
        qsort(details, count, sizeof *details, details_by_context);
    for (size_t i = 1; i < count; i++) {
        if (details[i].context == details[i - 1].context)
            return error_set(error, "context %" PRIu64 " has two results", details[i].context);
    }
    return true;
}

void diff_result_free(struct diff_result *result)
{
    diff_setup_free(&result->setup);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_table_free(&result->misses[side].causes);
        string_table_free(&result->failures[side].causes);
    }
    sample_tally_free(&result->samples);
    for (size_t i = 0; i < result->all.different; i++) {
        free(result->differences[i]->name);
        free(result->differences[i]);
    }
    free(result->differences);
    for (enum ranking_kind kind = 0; kind < RANK_KIND_COUNT; kind++)
        free(result->rankings[kind].items);
    text_list_free(&result->metric_names);
    buffer_free(&result->details);
    spool_free(&result->spool);
    buffer_free(&result->packed);
    *result = (struct diff_result){0};
}

bool diff_result_keep_listing(struct diff_result *result, struct difference *difference, enum side side,
                              struct span text, struct error *error)
{
    if (text.size == 0)
        return true;
    char *safe = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&safe, &size);
    if (stream == NULL)
        return error_errno(error, "cannot keep a listing");
    text_print_safe_lines(stream, (const char *)text.bytes, text.size);
    bool kept = fclose(stream) == 0 || error_errno(error, "cannot keep a listing");
    kept =
        kept && spool_append(&result->spool, (struct span){(uint8_t *)safe, size}, &difference->listings[side], error);
    free(safe);
    return kept;
}

size_t diff_result_detail_count(const struct diff_result *result)
{
    return result->details.size / sizeof(struct detail);
}

bool diff_result_detail(const struct diff_result *result, size_t index, struct buffer *storage,
                        struct comparison *comparison, struct error *error)
{
    const struct detail *details = (const struct detail *)result->details.bytes;
    if (!spool_read(&result->spool, details[index].comparison, storage, error))
        return false;
    struct span packed = {storage->bytes, storage->size};
    return comparison_unpack(&packed, comparison) || error_set(error, "a temporary file was damaged");
}

uint64_t diff_result_contexts(const struct diff_result *result)
{
    return diff_result_detail_count(result) + result->damaged;
}

size_t diff_result_listed(const struct diff_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->all.different; i++)
        count += difference_is_listed(result->differences[i]);
    return count;
}

double diff_result_sample_share(const struct diff_result *result, uint64_t samples)
{
    uint64_t total = result->samples.totals.samples;
    return total > 0 ? 100 * (double)samples / (double)total : 0;
}

int diff_result_status(const struct diff_result *result)
{
    if (result->damaged > 0)
        return POOL_FAILED;
    return replay_exit_status(result->failures[SIDE_BASE].contexts + result->failures[SIDE_DIFF].contexts > 0,
                              (result->setup.fail_on >= 0 ? result->over_limit : result->all.different) > 0,
                              result->misses[SIDE_BASE].contexts + result->misses[SIDE_DIFF].contexts > 0);
}
