// The members of a result that are written in one piece.
#include <inttypes.h>

#include "report/json/json.h"
#include "report/replay/replay_totals.h"
#include "report/words.h"

void json_set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer(count <= INT64_MAX ? (json_int_t)count : INT64_MAX));
}

json_t *text_list_json(const struct text_list *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_string(list->items[i]));
    return array;
}

static json_t *side_json(const struct side_setup *side)
{
    return json_pack("{ss ss ss ss ss so ss}", "subject", side->subject, "jit", side->jit, "build", side->build, "path",
                     side->path, "reason", side->reason, "options", text_list_json(&side->options), "replay_command",
                     side->replay_command);
}

// What the shards of one run have in common.
static json_t *run_json(const struct diff_setup *setup)
{
    const struct side_setup *base = &setup->sides[SIDE_BASE];
    const struct side_setup *diff = &setup->sides[SIDE_DIFF];
    json_t *run = json_pack("{ss s[ss] s[oo] sb sI so}", "inputs", setup->fingerprint, "jits", base->build, diff->build,
                            "options", text_list_json(&base->options), text_list_json(&diff->options), "align_loops",
                            setup->align_loops, "listings", (json_int_t)setup->listing_limit, "fail_on",
                            setup->fail_on >= 0 ? json_real(setup->fail_on) : json_null());
    // These are absent unless they are set, as in results from before they existed.
    json_t *kinds = json_array();
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (setup->fail_on_new & 1U << kind)
            json_array_append_new(kinds, json_string(change_kind_names[kind]));
    }
    if (setup->fail_on_new != 0)
        json_object_set(run, "fail_on_new", kinds);
    json_decref(kinds);
    if (setup->skips_sites)
        json_object_set_new(run, "no_sites", json_true());
    if (setup->metrics.count > 0)
        json_object_set_new(run, "metrics", text_list_json(&setup->metrics));
    return run;
}

static json_t *with_totals(json_t *object, const struct totals *totals)
{
    json_set_count(object, "compared", totals->compared);
    json_set_count(object, "different", totals->different);
    json_set_count(object, "smaller", totals->smaller);
    json_set_count(object, "larger", totals->larger);
    json_set_count(object, "base_bytes", totals->bytes[SIDE_BASE]);
    json_set_count(object, "diff_bytes", totals->bytes[SIDE_DIFF]);
    return object;
}

static json_t *tiers_json(const struct diff_result *result)
{
    json_t *array = json_array();
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        if (result->tiers[tier].compared > 0)
            json_array_append_new(array, with_totals(json_pack("{ss}", "tier", tier_name(tier)), &result->tiers[tier]));
    }
    return array;
}

static json_t *problems_json(const struct diff_setup *setup, const struct problems sides[SIDE_COUNT])
{
    json_t *array = json_array();
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides[side].causes.count; i++) {
            const struct problem *group = problem_at(&sides[side], i);
            json_t *command = json_sprintf("%s -c %" PRIu64, setup->sides[side].replay_command, group->context);
            json_array_append_new(array,
                                  json_pack("{ss ss sI sI ss ss so}", "side", side_name(side), "cause", group->cause,
                                            "count", (json_int_t)group->count, "context", (json_int_t)group->context,
                                            "name", group->name, "message", group->message, "command", command));
        }
    }
    return array;
}

static json_t *site_counts_json(const uint64_t counts[CHANGE_KIND_COUNT])
{
    json_t *object = json_object();
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        json_set_count(object, change_kind_names[kind], counts[kind]);
    return object;
}

static json_t *metrics_json(const struct diff_result *result, bool for_page)
{
    json_t *array = json_array();
    for (size_t i = 0; i < result->metrics.count; i++) {
        const struct metric_total *total = for_page ? shown_metric(result, i) : result->metrics.rows[i]->value;
        if (total != NULL && total->compared > 0)
            json_array_append_new(array, json_pack("{ss sf sf sI sI}", "name", result->metrics.rows[i]->text, "base",
                                                   (double)total->sums[SIDE_BASE] / (double)METRIC_SCALE, "diff",
                                                   (double)total->sums[SIDE_DIFF] / (double)METRIC_SCALE, "lower",
                                                   (json_int_t)total->lower, "higher", (json_int_t)total->higher));
    }
    return array;
}

static void add_sentences(json_t *head, const struct diff_result *result)
{
    const struct diff_setup *setup = &result->setup;
    struct text_list findings = {0};
    for (size_t i = 0; i < setup->alerts.count; i++)
        text_list_add_safe(&findings, setup->alerts.items[i]);
    describe_findings(result, &findings);
    text_list_add_safe(&findings, describe_scope(setup));
    json_object_update_new(head, json_pack("{so ss so so}", "alerts", text_list_json(&setup->alerts), "headline",
                                           findings.items[setup->alerts.count], "findings", text_list_json(&findings),
                                           "warnings", text_list_json(&setup->warnings)));
    text_list_free(&findings);
}

static void add_pairing(json_t *head, const struct diff_result *result)
{
    json_set_count(head, "paired", diff_result_detail_count(result) + json_array_size(result->other_tier));
    json_set_count(head, "profile_only", result->profile_only);
    json_object_update_new(head,
                           json_pack("{so so sO}", "only_base", text_list_json(&result->only[SIDE_BASE]), "only_diff",
                                     text_list_json(&result->only[SIDE_DIFF]), "other_tier", result->other_tier));
}

json_t *result_head_json(const struct diff_result *result, bool for_page)
{
    const struct diff_setup *setup = &result->setup;
    json_t *head =
        json_pack("{ss si}", "command", setup->pairs_recordings ? "diff" : "asmdiffs", "format", RESULT_FORMAT);
    add_sentences(head, result);
    if (setup->worst_alert == ALERT_FAILS_GATE)
        json_object_set_new(head, "alert_fails_gate", json_true());
    json_set_count(head, "contexts", diff_result_contexts(result));
    with_totals(head, &result->all);
    json_set_count(head, "debug_info_only", result->debug_info_only);
    json_set_count(head, "over_limit", result->over_limit);
    json_set_count(head, "base_missing", result->misses[SIDE_BASE].contexts);
    json_set_count(head, "diff_missing", result->misses[SIDE_DIFF].contexts);
    json_set_count(head, "base_failed", result->failures[SIDE_BASE].contexts);
    json_set_count(head, "diff_failed", result->failures[SIDE_DIFF].contexts);
    json_set_count(head, "damaged", result->damaged);
    json_set_count(head, "samples", result->samples.totals.samples);
    json_set_count(head, "changed_samples", result->changed_samples);
    json_set_count(head, "unexplained", result->unexplained);
    json_object_set_new(head, "new_sites", site_counts_json(result->sites.added));
    json_object_set_new(head, "gone_sites", site_counts_json(result->sites.gone));
    replay_totals_add_left_out(&result->left_out, head);
    if (setup->pairs_recordings)
        add_pairing(head, result);
    if (for_page)
        json_object_set_new(head, "advice_on_misses", json_string(advice_on_misses(setup)));

    json_object_set_new(head, "inputs", text_list_json(&setup->inputs));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        json_object_set_new(head, side_name(side), side_json(&setup->sides[side]));
    json_object_set_new(
        head, "shard",
        json_pack("{sI sI}", "index", (json_int_t)setup->shard, "count", (json_int_t)setup->shard_count));
    json_object_set_new(head, "run", run_json(setup));
    json_object_set_new(head, "tiers", tiers_json(result));
    json_object_set_new(head, "metrics", metrics_json(result, for_page));
    json_object_set_new(head, "misses", problems_json(setup, result->misses));
    json_object_set_new(head, "failures", problems_json(setup, result->failures));
    return head;
}
