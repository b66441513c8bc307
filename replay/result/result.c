#include "replay/result/result.h"

#include <inttypes.h>

#include "replay/run/replayer.h"

// A method is hot with this many samples, if they are also this part of their run.
enum {
    HOT_SAMPLES = 5,
    HOT_PARTS_OF_RUN = 1000,
};

const char *result_text(struct result *result, const char *text)
{
    return string_table_keep_safe(&result->texts, text);
}

static void add_to_totals(struct totals *totals, const struct comparison *comparison, bool counts_instructions)
{
    const struct side_outcome *sides = comparison->sides;
    totals->compared++;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        totals->bytes[side] += sides[side].code_size;
        totals->instructions[side] += counts_instructions ? metric_count(sides[side].metrics, METRIC_INSTRUCTIONS) : 0;
    }
    if (comparison_changes_code(comparison)) {
        totals->different++;
        totals->smaller += sides[SIDE_DIFF].code_size < sides[SIDE_BASE].code_size;
        totals->larger += sides[SIDE_DIFF].code_size > sides[SIDE_BASE].code_size;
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

static bool is_hot_on_a_side(const struct result *result, const struct comparison *comparison)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        uint64_t samples = comparison->side_samples[side].own + comparison->side_samples[side].elsewhere;
        if (samples >= HOT_SAMPLES && samples >= result->side_runs[side].samples / HOT_PARTS_OF_RUN)
            return true;
    }
    return false;
}

static void add_difference(struct result *result, const struct comparison *comparison, uint64_t samples)
{
    struct difference *difference = LIST_ADD(result->differences) = must_allocate(1, sizeof *difference);
    *difference = (struct difference){
        .context = comparison->context,
        .base_context = comparison->base_context,
        .samples = samples,
        .side_samples = {comparison->side_samples[SIDE_BASE], comparison->side_samples[SIDE_DIFF]},
        .is_hot = (samples > 0 && is_hot(comparison->samples)) || is_hot_on_a_side(result, comparison),
        .name = must_duplicate(comparison->name),
        .tier = comparison->tier,
        .sections = comparison->sections,
        .bytes = {comparison->sides[SIDE_BASE].code_size, comparison->sides[SIDE_DIFF].code_size},
    };
}

// Returns whether both sides compiled.
static bool add_outcomes(struct result *result, const struct comparison *comparison)
{
    unsigned counts[STATUS_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        enum side_status status = comparison->sides[side].status;
        counts[status]++;
        if (status == STATUS_MISSING || status == STATUS_FAILED)
            problems_add(status == STATUS_MISSING ? &result->misses[side] : &result->failures[side], comparison, side,
                         &result->texts);
    }
    if (counts[STATUS_FAILED] > 0) {
        result->failed++;
    } else if (counts[STATUS_MISSING] > 0) {
        result->missed++;
        result->missed_on_both += counts[STATUS_OK] == 0;
        result->missed_bytes +=
            (uint64_t)comparison->sides[SIDE_BASE].code_size + comparison->sides[SIDE_DIFF].code_size;
    }
    if (comparison->sides[SIDE_BASE].status == STATUS_OK)
        result->code_bytes += comparison->sides[SIDE_BASE].code_size;
    result_add_metrics(result, comparison);
    return counts[STATUS_OK] == SIDE_COUNT;
}

// Replaces the comparison by the stored one, whose texts are safe.
static bool add_detail(struct result *result, struct comparison *comparison, struct error *error)
{
    result->packed.size = 0;
    comparison_pack(comparison, &result->packed);
    struct span packed = {result->packed.bytes, result->packed.size};
    struct spooled place;
    if (!spool_append(&result->spool, packed, &place, error))
        return false;
    LIST_ADD(result->details) = (struct detail){comparison->context, place};
    return comparison_unpack(&packed, comparison) || error_set(error, "the result of a context is malformed");
}

bool result_add(struct result *result, const struct comparison *comparison, struct error *error)
{
    struct comparison row = *comparison;
    bool is_clean = row.sides[SIDE_BASE].status == STATUS_OK && row.sections == 0;
    if (!(result->drops_clean_rows && is_clean) && !add_detail(result, &row, error))
        return false;
    result->rows++;
    enum run_kind kind = result->setup.kind;
    bool ranks = kind == RUN_ASMDIFFS || kind == RUN_DIFF;
    uint64_t samples = ranks ? sample_tally_add(&result->samples, row.samples) : 0;
    if (!add_outcomes(result, &row))
        return true;
    add_to_totals(&result->all, &row, kind == RUN_TPDIFF);
    add_to_totals(&result->tiers[row.tier], &row, kind == RUN_TPDIFF);
    if (kind == RUN_REPLAY && row.sections != 0)
        problems_add(&result->mismatches, &row, SIDE_BASE, &result->texts);
    else if (ranks && comparison_changes_code(&row))
        add_difference(result, &row, samples);
    else if (ranks)
        result->debug_info_only += row.sections != 0;
    return true;
}

bool result_add_counted(struct result *result, struct comparison row, const uint64_t counts[SIDE_COUNT],
                        struct error *error)
{
    char metrics[SIDE_COUNT][64];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        int length = snprintf(metrics[side], sizeof metrics[side], METRIC_INSTRUCTIONS "%c%" PRIu64, 0, counts[side]);
        row.sides[side].metrics = (struct span){(const uint8_t *)metrics[side], (size_t)length + 1};
    }
    return result_add(result, &row, error);
}

void result_add_phase(struct result *result, const char *name, enum side side, uint64_t cycles)
{
    uint64_t *totals =
        string_row_value(string_table_add(&result->phases, result_text(result, name)), SIDE_COUNT * sizeof *totals);
    totals[side] += cycles;
}

void result_add_cost(struct result *result, struct compile_cost cost)
{
    uint32_t place = result->costliest.count;
    while (place > 0 && result->costliest.items[place - 1].cpu_microseconds < cost.cpu_microseconds)
        place--;
    if (place == result->setup.costliest_limit)
        return;
    LIST_RESIZE(result->costliest, result->costliest.count + (result->costliest.count < result->setup.costliest_limit));
    struct compile_cost *at = &result->costliest.items[place];
    memmove(at + 1, at, (result->costliest.count - 1 - place) * sizeof *at);
    cost.name = result_text(result, cost.name);
    *at = cost;
}

bool result_finish(struct result *result, struct error *error)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_table_sort(&result->misses[side].causes);
        string_table_sort(&result->failures[side].causes);
    }
    string_table_sort(&result->mismatches.causes);
    string_table_sort(&result->left_out);
    string_table_sort_by_text(&result->metrics);
    result_rank(result);
    LIST_SORT(result->damage, by_context);
    LIST_SORT(result->details, by_context);
    const struct detail *details = result->details.items;
    for (uint32_t i = 1; i < result->details.count; i++) {
        if (details[i].context == details[i - 1].context)
            return error_set(error, "context %" PRIu64 " has two results", details[i].context);
    }
    return true;
}

static void findings_free(struct findings *findings)
{
    LIST_EACH (finding, *findings)
        LIST_FREE(finding->methods);
    LIST_FREE(*findings);
}

static void difference_free(struct difference *difference)
{
    changes_free(&difference->changes);
    free(difference->name);
}

void result_free(struct result *result)
{
    setup_free(&result->setup);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_table_free(&result->misses[side].causes);
        string_table_free(&result->failures[side].causes);
        text_list_free(&result->only[side]);
    }
    LIST_EACH (each, result->differences) {
        difference_free(*each);
        free(*each);
    }
    for (enum ranking_kind kind = 0; kind < RANK_KIND_COUNT; kind++)
        LIST_FREE(result->rankings[kind]);
    LIST_FREE(result->differences);
    LIST_FREE(result->damage);
    LIST_FREE(result->costliest);
    LIST_FREE(result->other_tier);
    LIST_EACH (method, result->added)
        difference_free(method);
    LIST_FREE(result->added);
    LIST_FREE(result->not_compiled);
    LIST_FREE(result->renamed);
    LIST_FREE(result->details);
    string_table_free(&result->mismatches.causes);
    findings_free(&result->new_sites);
    findings_free(&result->allowed);
    findings_free(&result->causes);
    string_table_free(&result->left_out);
    string_table_free(&result->metrics);
    string_table_free(&result->phases);
    string_table_free(&result->texts);
    sample_tally_free(&result->samples);
    spool_free(&result->spool);
    buffer_free(&result->packed);
}

bool result_keep_listing(struct result *result, struct difference *difference, enum side side, struct span text,
                         const json_t *annotations, struct error *error)
{
    if (text.size == 0)
        return true;
    struct buffer *safe = &result->packed;
    safe->size = 0;
    text_append_safe_lines(safe, (const char *)text.bytes, text.size);
    char *json = json_dumps(annotations, JSON_COMPACT);
    bool kept =
        spool_append(&result->spool, (struct span){safe->bytes, safe->size}, &difference->listings[side], error) &&
        (json == NULL || spool_append(&result->spool, (struct span){(uint8_t *)json, strlen(json)},
                                      &difference->annotations[side], error));
    free(json);
    return kept;
}

bool result_detail(const struct result *result, uint32_t index, struct buffer *storage, struct comparison *row,
                   struct error *error)
{
    return spool_read(&result->spool, result->details.items[index].comparison, storage, error) &&
           (comparison_unpack(&(struct span){storage->bytes, storage->size}, row) ||
            error_set(error, "a temporary file was damaged"));
}

bool result_each_detail(const struct result *result, void (*visit)(void *state, const struct comparison *row),
                        void *state, struct error *error)
{
    struct buffer storage = {0};
    struct comparison row;
    uint32_t done = 0;
    for (; done < result->details.count && result_detail(result, done, &storage, &row, error); done++)
        visit(state, &row);
    buffer_free(&storage);
    return done == result->details.count;
}
