#include "replay/compare/result.h"

#include <inttypes.h>
#include <stdlib.h>

#include "replay/run/replayer.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

// A method is hot with this many samples, if they are also this part of their run.
enum {
    HOT_SAMPLES = 5,
    HOT_PARTS_OF_RUN = 1000,
};

const char *const change_kind_names[CHANGE_KIND_COUNT] = {"allocation", "range_check", "call", "indirect_call"};

enum change_kind change_kind_named(const char *name)
{
    enum change_kind kind = 0;
    while (kind < CHANGE_KIND_COUNT && strcmp(name, change_kind_names[kind]) != 0)
        kind++;
    return kind;
}

const char *json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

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

static bool is_hot(struct span section)
{
    double parts = 0;
    for (size_t at = 0; at + sizeof(struct stored_samples) <= section.size; at += sizeof(struct stored_samples)) {
        struct stored_samples stored;
        memcpy(&stored, section.bytes + at, sizeof stored);
        parts +=
            stored.run.samples > 0 ? (double)HOT_PARTS_OF_RUN * (double)stored.samples / (double)stored.run.samples : 0;
    }
    return parts >= 1 && samples_count(section) >= HOT_SAMPLES;
}

static void count_sites(const json_t *sites, uint64_t *own, uint64_t *totals)
{
    for (size_t i = 0; i < json_array_size(sites); i++) {
        enum change_kind kind = change_kind_named(json_text(json_array_get(sites, i), "kind"));
        if (kind < CHANGE_KIND_COUNT) {
            own[kind]++;
            totals[kind]++;
        }
    }
}

static bool add_changes(struct diff_result *result, struct difference *difference, const char *text,
                        struct error *error)
{
    json_t *changes = json_loads(text, 0, NULL);
    difference->profile_only = json_is_true(json_object_get(changes, "profile_only"));
    result->profile_only += difference->profile_only;
    result->unexplained += json_text(changes, "unexplained")[0] != '\0';
    struct site_counts apart = {0};
    struct site_counts *totals = difference->profile_only ? &apart : &result->sites;
    count_sites(json_object_get(changes, "new"), difference->sites.added, totals->added);
    count_sites(json_object_get(changes, "gone"), difference->sites.gone, totals->gone);
    json_decref(changes);
    return spool_append(&result->spool, (struct span){(const uint8_t *)text, strlen(text)}, &difference->changes,
                        error);
}

static bool add_difference(struct diff_result *result, const struct comparison *comparison, uint64_t samples,
                           struct difference **added, struct error *error)
{
    struct difference *difference = *added = must_allocate(1, sizeof *difference);
    *difference = (struct difference){
        .context = comparison->context,
        .base_context = comparison->base_context,
        .samples = samples,
        .is_hot = samples > 0 && is_hot(comparison->samples),
        .name = must_duplicate(comparison->name),
        .tier = comparison->tier,
        .sections = comparison->sections,
        .bytes = {comparison->sides[SIDE_BASE].code_size, comparison->sides[SIDE_DIFF].code_size},
    };
    size_t count = result->all.different;
    if ((count & (count - 1)) == 0)
        result->differences = must_resize(result->differences, 2 * count, sizeof(struct difference *));
    result->differences[count - 1] = difference;

    result->changed_samples += samples;
    if (!add_changes(result, difference, comparison->changes, error))
        return false;
    double growth = percent_change(difference->bytes[SIDE_BASE], difference->bytes[SIDE_DIFF]);
    result->over_limit += result->setup.fail_on >= 0 && growth > result->setup.fail_on && !difference->profile_only;
    return true;
}

// Returns whether both sides compiled.
static bool add_outcomes(struct diff_result *result, const struct comparison *comparison)
{
    unsigned counts[STATUS_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        enum side_status status = comparison->sides[side].status;
        counts[status]++;
        if (status == STATUS_MISSING || status == STATUS_FAILED)
            problems_add(status == STATUS_MISSING ? &result->misses[side] : &result->failures[side], comparison, side);
    }
    if (counts[STATUS_FAILED] > 0) {
        result->failed++;
    } else if (counts[STATUS_MISSING] > 0) {
        result->missed++;
        result->missed_on_both += counts[STATUS_OK] == 0;
        result->missed_bytes +=
            (uint64_t)comparison->sides[SIDE_BASE].code_size + comparison->sides[SIDE_DIFF].code_size;
    }
    diff_result_add_metrics(result, comparison);
    return counts[STATUS_OK] == SIDE_COUNT;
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
        return add_difference(result, &safe, samples, added, error);
    result->debug_info_only += safe.sections != 0;
    return true;
}

static int details_by_context(const void *left_item, const void *right_item)
{
    uint64_t left = ((const struct detail *)left_item)->context;
    uint64_t right = ((const struct detail *)right_item)->context;
    return (left > right) - (left < right);
}

bool diff_result_finish(struct diff_result *result, struct error *error)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_table_sort(&result->misses[side].causes);
        string_table_sort(&result->failures[side].causes);
    }
    string_table_sort(&result->left_out);
    diff_result_sort_metrics(result);
    if (!diff_result_rank(result, error))
        return false;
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
        text_list_free(&result->only[side]);
    }
    json_decref(result->other_tier);
    string_table_free(&result->left_out);
    string_table_free(&result->metrics);
    string_table_free(&result->new_sites);
    string_table_free(&result->causes);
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
                              struct span text, const json_t *annotations, struct error *error)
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
    char *json = json_dumps(annotations, JSON_COMPACT);
    if (kept && json != NULL)
        kept = spool_append(&result->spool, (struct span){(uint8_t *)json, strlen(json)},
                            &difference->annotations[side], error);
    free(json);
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

json_t *diff_result_json(const struct diff_result *result, struct spooled place, struct error *error)
{
    struct buffer text = {0};
    json_t *object = NULL;
    if (spool_read(&result->spool, place, &text, error) &&
        (object = text.size > 0 ? json_loads(buffer_text(&text), 0, NULL) : json_object()) == NULL)
        error_set(error, "a temporary file was damaged");
    buffer_free(&text);
    return object;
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

uint64_t diff_result_forbidden_sites(const struct diff_result *result)
{
    uint64_t count = 0;
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        count += result->setup.fail_on_new & 1U << kind ? result->sites.added[kind] : 0;
    return count;
}

int diff_result_status(const struct diff_result *result)
{
    const struct diff_setup *setup = &result->setup;
    if (result->damaged > 0 || setup->worst_alert == ALERT_IS_ERROR)
        return POOL_FAILED;
    bool differed = diff_setup_has_gate(setup) ? result->over_limit > 0 || diff_result_forbidden_sites(result) > 0 ||
                                                     setup->worst_alert == ALERT_FAILS_GATE
                                               : result->all.different > result->profile_only;
    return replay_exit_status(result->failed > 0 || setup->worst_alert == ALERT_IS_FAILURE, differed,
                              result->missed > 0 || (result->unexplained > 0 && setup->fail_on_new != 0));
}
