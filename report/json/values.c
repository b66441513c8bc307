// What the JSON of every result has.
#include <inttypes.h>
#include <math.h>

#include "report/json/json.h"

const char *const side_status_names[STATUS_COUNT] = {
    [STATUS_OK] = "ok", [STATUS_MISSING] = "missing", [STATUS_FAILED] = "failed", [STATUS_UNKNOWN] = "unknown"};

void json_set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer(count <= INT64_MAX ? (json_int_t)count : INT64_MAX));
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    if (text[0] != '\0')
        json_object_set_new(object, key, json_string(text));
}

void json_set_counts(json_t *object, const char *name, const uint64_t counts[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        char key[32];
        snprintf(key, sizeof key, "%s_%s", side_name(side), name);
        json_set_count(object, key, counts[side]);
    }
}

void json_set_times(json_t *object, const char *key, const struct result *result, uint64_t base, uint64_t diff)
{
    struct time_change change = result_time_change(result, base, diff);
    json_set_counts(object, key, (uint64_t[]){base, diff});
    json_object_set_new(object, "time_percent", json_integer(llrint(change.percent)));
    json_object_set_new(object, "within_noise", json_boolean(change.is_noise));
}

json_t *context_json(uint64_t context, const char *name, enum tier tier)
{
    return json_pack("{sI ss ss}", "context", (json_int_t)context, "name", name, "tier", tier_name(tier));
}

json_t *text_list_json(const struct text_list *list)
{
    json_t *array = json_array();
    LIST_EACH (text, *list)
        json_array_append_new(array, json_string(*text));
    return array;
}

json_t *sections_json(unsigned sections)
{
    json_t *array = json_array();
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (sections & 1U << section)
            json_array_append_new(array, json_string(section_name(section)));
    }
    return array;
}

// It is text, since few readers of JSON keep all 64 bits of a number.
json_t *site_id_json(uint64_t id)
{
    return json_sprintf("%016" PRIx64, id);
}

json_t *with_coverage(json_t *object, const struct result *result)
{
    json_t *versions = json_object();
    uint64_t total = 0;
    for (size_t i = 0; i < result->left_out.count; i++) {
        json_set_count(versions, result->left_out.rows[i]->text, result->left_out.rows[i]->count);
        total += result->left_out.rows[i]->count;
    }
    json_set_count(object, "contexts", result_contexts(result));
    json_set_count(object, "damaged", result->damaged);
    json_set_count(object, "left_out", total);
    json_object_set_new(object, "left_out_versions", versions);
    return object;
}

json_t *with_identity(json_t *object, const struct setup *setup, json_t *run)
{
    const struct side_setup *base = &setup->sides[SIDE_BASE];
    const struct side_setup *diff = &setup->sides[SIDE_DIFF];
    json_object_set_new(run, "inputs", json_string(setup->fingerprint));
    json_object_update_new(run,
                           setup->kind == RUN_REPLAY
                               ? json_pack("{ss so}", "jit", base->build, "options", text_list_json(&base->options))
                               : json_pack("{s[ss] s[oo]}", "jits", base->build, diff->build, "options",
                                           text_list_json(&base->options), text_list_json(&diff->options)));
    json_object_update_new(object,
                           json_pack("{ss s{sI sI} so}", "command", run_kind_names[setup->kind], "shard", "index",
                                     (json_int_t)setup->shard, "count", (json_int_t)setup->shard_count, "run", run));
    return object;
}
