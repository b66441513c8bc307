// The JSON of replay and tpdiff, which lists the contexts by how they ended.
#include "replay/run/replayer.h"
#include "report/json/json.h"

struct lister {
    json_t *object;
    bool has_sides;
};

static json_t *add_row(const struct lister *lister, const char *list, const struct comparison *row)
{
    json_t *entry = context_json(row->context, row->name, row->tier);
    if (lister->has_sides)
        json_set_count(entry, "context_bytes", row->context_size);
    json_array_append_new(json_object_get(lister->object, list), entry);
    return entry;
}

static void list_row(void *state, const struct comparison *row)
{
    const struct lister *lister = state;
    const struct side_outcome *base = &row->sides[SIDE_BASE];
    const struct side_outcome *diff = &row->sides[SIDE_DIFF];
    const struct side_outcome *blamed = &row->sides[comparison_blame(row)];
    if (blamed->status == STATUS_MISSING || blamed->status == STATUS_FAILED) {
        json_t *entry = add_row(lister, blamed->status == STATUS_MISSING ? "misses" : "failures", row);
        json_set_text(entry, "query", blamed->status == STATUS_MISSING ? blamed->query : "");
        json_object_set_new(entry, "message", json_string(blamed->message));
        if (lister->has_sides)
            json_object_update_new(entry, json_pack("{ss sb}", "side", side_name(comparison_blame(row)), "both_sides",
                                                    base->status == diff->status));
    } else if (lister->has_sides) {
        json_t *entry = add_row(lister, "methods", row);
        json_set_counts(entry, "bytes", (uint64_t[]){base->code_size, diff->code_size});
        json_set_counts(entry, "instructions",
                        (uint64_t[]){metric_count(base->metrics, METRIC_INSTRUCTIONS),
                                     metric_count(diff->metrics, METRIC_INSTRUCTIONS)});
        json_object_set_new(entry, "differs", json_boolean(comparison_changes_code(row)));
    } else if (row->sections != 0) {
        json_t *entry = add_row(lister, "mismatches", row);
        json_object_set_new(entry, "sections", sections_json(row->sections));
        json_set_text(entry, "cause", base->message);
    }
}

// Takes the object.
static json_t *with_rows(json_t *object, const struct result *result, struct error *error)
{
    json_set_count(with_coverage(object, result), "missing", result->missed);
    json_set_count(object, "failed", result->failed);
    json_object_update_new(object, json_pack("{s[] s[]}", "misses", "failures"));
    if (result_each_detail(result, list_row, &(struct lister){object, result->setup.kind == RUN_TPDIFF}, error))
        return object;
    json_decref(object);
    return NULL;
}

static json_t *side_json(const struct side_setup *side)
{
    return json_pack("{ss ss}", "jit", side->jit, "reproduce", side->replay_command);
}

// What a replayer measures itself is no total of the JIT's.
static json_t *metrics_json(const struct result *result)
{
    json_t *object = json_object();
    for (size_t i = 0; i < result->metrics.count; i++) {
        const char *name = result->metrics.rows[i]->text;
        const struct metric_total *total = result->metrics.rows[i]->value;
        int64_t sum = total->sums[SIDE_BASE];
        if (total->compared > 0 && strcmp(name, METRIC_CPU_TIME) != 0 && strcmp(name, METRIC_MEMORY) != 0)
            json_object_set_new(object, name,
                                sum % METRIC_SCALE == 0 ? json_integer(sum / METRIC_SCALE)
                                                        : json_real((double)sum / (double)METRIC_SCALE));
    }
    return object;
}

static json_t *costliest_json(const struct result *result)
{
    json_t *array = json_array();
    LIST_EACH (cost, result->costliest) {
        json_t *entry = context_json(cost->context, cost->name, cost->tier);
        json_set_count(entry, "cpu_microseconds", cost->cpu_microseconds);
        json_set_count(entry, "memory_bytes", cost->memory_bytes);
        json_set_count(entry, "il_bytes", cost->il_size);
        json_set_count(entry, "code_bytes", cost->code_size);
        json_array_append_new(array, entry);
    }
    return array;
}

json_t *replay_json(const struct result *result, struct error *error)
{
    json_t *object = side_json(&result->setup.sides[SIDE_BASE]);
    json_set_count(object, "ok", result_ok(result));
    json_set_count(object, "code_bytes", result->code_bytes);
    if (result->setup.verifies) {
        json_set_count(object, "verified", result->all.compared - result->mismatches.contexts);
        json_set_count(object, "mismatched", result->mismatches.contexts);
        json_set_count(object, "without_results", result_unverified(result));
        json_set_count(object, "mismatched_from_other_builds", result->mismatched_from_other_builds);
        json_object_set_new(object, "mismatches", json_array());
    }
    if (result->setup.costliest_limit > 0)
        json_object_set_new(object, "costliest", costliest_json(result));
    json_t *damage = json_array();
    LIST_EACH (each, result->damage)
        json_array_append_new(damage,
                              json_pack("{sI ss}", "context", (json_int_t)each->context, "message", each->message));
    json_object_update_new(object, json_pack("{so so}", "metrics", metrics_json(result), "damage", damage));
    return with_rows(object, result, error);
}

static json_t *with_instructions(json_t *object, const struct totals *totals)
{
    json_set_count(object, "compared", totals->compared);
    json_set_counts(object, "instructions", totals->instructions);
    return object;
}

static json_t *costs_json(const struct result *result, struct error *error)
{
    const struct setup *setup = &result->setup;
    json_t *tiers = json_object();
    json_t *phases = json_object();
    json_t *object =
        json_pack("{ss sb so so so s[]}", "counter", setup->counter, "jits_differ", setup->jits_differ, "alerts",
                  text_list_json(&setup->alerts), "tiers", tiers, "phase_timings", phases, "methods");
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        json_t *described = side_json(&setup->sides[side]);
        json_object_set_new(described, "options", text_list_json(&setup->sides[side].options));
        json_object_set_new(object, side_name(side), described);
    }
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        if (result->tiers[tier].compared > 0)
            json_object_set_new(tiers, tier_name(tier), with_instructions(json_object(), &result->tiers[tier]));
    }
    for (size_t i = 0; i < result->phases.count; i++) {
        json_t *cycles = json_object();
        json_set_counts(cycles, "cycles", result->phases.rows[i]->value);
        json_object_set_new(phases, result->phases.rows[i]->text, cycles);
    }
    return with_rows(with_instructions(object, &result->all), result, error);
}

json_t *outcomes_json(const struct result *result, struct error *error)
{
    const struct setup *setup = &result->setup;
    json_t *object = (setup->kind == RUN_REPLAY ? replay_json : costs_json)(result, error);
    if (object == NULL)
        return NULL;
    json_t *run = setup->kind == RUN_REPLAY ? json_pack("{sb}", "verify", setup->verifies)
                                            : json_pack("{ss}", "counter", setup->counter);
    if (setup->costliest_limit > 0)
        json_set_count(run, "costliest", setup->costliest_limit);
    return with_identity(object, setup, run);
}
