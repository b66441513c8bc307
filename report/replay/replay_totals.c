#include "report/replay/replay_totals.h"

#include <stdlib.h>

#include "shared/support/text.h"

struct replay_totals replay_totals_create(bool verifies)
{
    return (struct replay_totals){
        .verifies = verifies,
        .misses = json_array(),
        .failures = json_array(),
        .mismatches = json_array(),
        .damage = json_array(),
        .metrics = json_object(),
        .costliest = json_array(),
    };
}

void replay_totals_add_damage(struct replay_totals *totals, const struct work_result *work)
{
    totals->damaged += (json_int_t)work->count;
    json_array_append_new(totals->damage, json_pack("{sI so}", "context", (json_int_t)work->number, "message",
                                                    json_safe_text(work->cause)));
}

static json_t *describe_context(const struct comparison *comparison)
{
    return json_pack("{sI so ss}", "context", (json_int_t)comparison->context, "name", json_safe_text(comparison->name),
                     "tier", tier_name(comparison->tier));
}

static json_t *add_context(json_t *list, const struct comparison *comparison)
{
    json_t *entry = describe_context(comparison);
    json_array_append_new(list, entry);
    return entry;
}

static void add_metrics(json_t *totals, struct span metrics)
{
    for (const char *name, *text; text_take_pair(&metrics, &name, &text);) {
        char *end;
        double value = strtod(text, &end);
        if (end == text || *end != '\0' || strcmp(name, METRIC_CPU_TIME) == 0 || strcmp(name, METRIC_MEMORY) == 0)
            continue;
        json_t *total = json_object_get(totals, name);
        double sum = json_number_value(total) + value;
        if (json_is_real(total) || strchr(text, '.') != NULL || !(sum > -1e18 && sum < 1e18))
            json_object_set_new(totals, name, json_real(sum));
        else if (json_integer_set(total, (json_int_t)sum) != 0)
            json_object_set_new(totals, name, json_integer((json_int_t)sum));
    }
}

static void add_cost(struct replay_totals *totals, const struct replayed *replayed)
{
    const struct side_outcome *outcome = &replayed->comparison.sides[SIDE_BASE];
    json_int_t time = strtoll(metric_value(outcome->metrics, METRIC_CPU_TIME), NULL, 10);
    size_t place = json_array_size(totals->costliest);
    while (place > 0 &&
           json_integer_value(json_object_get(json_array_get(totals->costliest, place - 1), "cpu_microseconds")) < time)
        place--;
    if (place == totals->costliest_limit)
        return;
    json_t *entry = describe_context(&replayed->comparison);
    json_object_update_new(entry,
                           json_pack("{sI sI sI sI}", "cpu_microseconds", time, "memory_bytes",
                                     strtoll(metric_value(outcome->metrics, METRIC_MEMORY), NULL, 10), "il_bytes",
                                     (json_int_t)replayed->il_size, "code_bytes", (json_int_t)outcome->code_size));
    json_array_insert_new(totals->costliest, place, entry);
    json_array_remove(totals->costliest, totals->costliest_limit);
}

static void add_mismatch(struct replay_totals *totals, const struct comparison *comparison)
{
    json_t *sections = json_array();
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (comparison->sections & 1U << section)
            json_array_append_new(sections, json_string(section_name(section)));
    }
    json_object_set_new(add_context(totals->mismatches, comparison), "sections", sections);
}

static void add_problem(struct replay_totals *totals, const struct comparison *comparison)
{
    const struct side_outcome *outcome = &comparison->sides[SIDE_BASE];
    json_t *entry = add_context(outcome->status == STATUS_MISSING ? totals->misses : totals->failures, comparison);
    if (outcome->status == STATUS_MISSING)
        json_object_set_new(entry, "query", json_safe_text(outcome->query));
    json_object_set_new(entry, "message", json_safe_text(outcome->message));
}

void replay_totals_add(struct replay_totals *totals, const struct work_result *work, const struct replayed *replayed,
                       const struct chosen_jit *chosen)
{
    const struct comparison *comparison = &replayed->comparison;
    if (comparison->sides[SIDE_BASE].status != STATUS_OK) {
        add_problem(totals, comparison);
        return;
    }
    totals->ok++;
    totals->code_bytes += comparison->sides[SIDE_BASE].code_size;
    add_metrics(totals->metrics, comparison->sides[SIDE_BASE].metrics);
    if (totals->costliest_limit > 0)
        add_cost(totals, replayed);
    if (!totals->verifies)
        return;
    if (comparison->sides[SIDE_DIFF].status != STATUS_OK) {
        totals->unverifiable++;
    } else if (comparison->sections == 0) {
        totals->verified++;
    } else {
        const char *recorder = notes_text(&work->context->notes, NOTE_JIT_BUILD_ID);
        totals->other_build +=
            recorder[0] != '\0' && strcmp(recorder, chosen_jit_for(chosen, work->context)->build.build_id) != 0;
        add_mismatch(totals, comparison);
    }
}

void replay_totals_add_left_out(const struct string_table *left_out, json_t *result)
{
    json_t *versions = json_object();
    json_int_t total = 0;
    for (size_t i = 0; i < left_out->count; i++) {
        json_object_set_new(versions, left_out->rows[i]->text, json_integer((json_int_t)left_out->rows[i]->count));
        total += (json_int_t)left_out->rows[i]->count;
    }
    json_object_update_new(result, json_pack("{sI so}", "left_out", total, "left_out_versions", versions));
}

static json_int_t length_of(const json_t *list)
{
    return (json_int_t)json_array_size(list);
}

void replay_totals_finish(struct replay_totals *totals, json_t *result)
{
    json_int_t missing = length_of(totals->misses);
    json_int_t failed = length_of(totals->failures);
    json_int_t damaged = totals->damaged;
    json_object_update_new(result, json_pack("{sI sI sI sI sI sI}", "contexts", totals->ok + missing + failed + damaged,
                                             "ok", totals->ok, "missing", missing, "failed", failed, "damaged", damaged,
                                             "code_bytes", totals->code_bytes));
    if (totals->verifies)
        json_object_update_new(result, json_pack("{sI sI sI sI sO}", "verified", totals->verified, "mismatched",
                                                 length_of(totals->mismatches), "without_results", totals->unverifiable,
                                                 "mismatched_from_other_builds", totals->other_build, "mismatches",
                                                 totals->mismatches));
    json_decref(totals->mismatches);
    if (totals->costliest_limit > 0)
        json_object_set(result, "costliest", totals->costliest);
    json_decref(totals->costliest);
    json_object_set_new(result, "metrics", totals->metrics);
    json_object_update_new(result, json_pack("{so so so}", "misses", totals->misses, "failures", totals->failures,
                                             "damage", totals->damage));
}
