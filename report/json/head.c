// The members of a result that are written in one piece.
#include <inttypes.h>

#include "report/diff/pairing.h"
#include "report/diff/verdict.h"
#include "report/json/json.h"

static json_t *side_json(const struct side_setup *side)
{
    return json_pack("{ss ss ss ss ss so ss ss}", "subject", side->subject, "jit", side->jit, "build", side->build,
                     "path", side->path, "reason", side->reason, "options", text_list_json(&side->options),
                     "replay_command", side->replay_command, "disasm_command", side->disasm_command);
}

static json_t *run_json(const struct setup *setup)
{
    json_t *run =
        json_pack("{sb sI so}", "align_loops", setup->align_loops, "listings", (json_int_t)setup->listing_limit,
                  "fail_on", setup->fail_on >= 0 ? json_real(setup->fail_on) : json_null());
    // Shards are joined when these are equal, so what is not set is absent, as it is in every stored result.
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
    json_set_counts(object, "bytes", totals->bytes);
    return object;
}

static json_t *tiers_json(const struct result *result)
{
    json_t *array = json_array();
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        if (result->tiers[tier].compared > 0)
            json_array_append_new(array, with_totals(json_pack("{ss}", "tier", tier_name(tier)), &result->tiers[tier]));
    }
    return array;
}

static json_t *problems_json(const struct setup *setup, const struct problems sides[SIDE_COUNT])
{
    json_t *array = json_array();
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides[side].causes.count; i++) {
            const struct problem *group = problem_at(&sides[side], i);
            json_t *command =
                json_sprintf("%s -c %" PRIu64, setup->sides[side].replay_command, group->examples->context);
            json_array_append_new(array, json_pack("{ss ss sI sI ss ss so}", "side", side_name(side), "cause",
                                                   group->cause, "count", (json_int_t)group->count, "context",
                                                   (json_int_t)group->examples->context, "name", group->examples->name,
                                                   "message", group->examples->message, "command", command));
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

static json_t *metrics_json(const struct result *result, bool for_page)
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

static json_t *remarks_json(const struct setup *setup, const struct verdict *verdict)
{
    json_t *remarks = text_list_json(&verdict->remarks);
    json_array_append_new(remarks, json_string(describe_scope(setup)));
    return remarks;
}

static void add_sentences(json_t *head, const struct result *result)
{
    const struct setup *setup = &result->setup;
    struct verdict verdict = verdict_of(result, true);
    const char *headline = buffer_text(&verdict.headline);
    json_t *findings = text_list_json(&setup->alerts);
    json_t *remarks = remarks_json(setup, &verdict);
    json_array_append_new(findings, json_string(headline));
    json_array_extend(findings, remarks);
    json_object_update_new(head,
                           json_pack("{so ss so so}", "alerts", text_list_json(&setup->alerts), "headline", headline,
                                     "findings", findings, "warnings", text_list_json(&setup->warnings)));
    json_decref(remarks);
    verdict_free(&verdict);
}

static void add_words_of_page(json_t *head, const struct result *result)
{
    struct verdict verdict = verdict_of(result, false);
    json_object_update_new(head, json_pack("{ss% ss so ss}", "title", buffer_text(&verdict.headline),
                                           verdict.title_length, "breakdown", buffer_text(&verdict.breakdown),
                                           "remarks", remarks_json(&result->setup, &verdict), "advice_on_misses",
                                           advice_on_misses(&result->setup)));
    verdict_free(&verdict);
}

static void add_pairing(json_t *head, const struct result *result)
{
    json_t *other_tier = json_array();
    LIST_EACH (pair, result->other_tier)
        json_array_append_new(other_tier, json_pack("{sI ss ss ss}", "context", (json_int_t)pair->context, "name",
                                                    pair->name, "base_tier", tier_name(pair->tiers[SIDE_BASE]),
                                                    "diff_tier", tier_name(pair->tiers[SIDE_DIFF])));
    json_set_count(head, "paired", result->rows + result->other_tier.count);
    json_object_set_new(head, "renamed", renames_json(result));
    json_object_set_new(head, "not_compiled", not_compiled_json(result));
    json_set_count(head, "profile_only", result->profile_only);
    json_object_update_new(head,
                           json_pack("{so so so}", "only_base", text_list_json(&result->only[SIDE_BASE]), "only_diff",
                                     text_list_json(&result->only[SIDE_DIFF]), "other_tier", other_tier));
}

json_t *result_head_json(const struct result *result, bool for_page)
{
    const struct setup *setup = &result->setup;
    json_t *head = json_pack("{ss si}", "command", run_kind_names[setup->kind], "format", RESULT_FORMAT);
    add_sentences(head, result);
    if (for_page)
        add_words_of_page(head, result);
    if (setup->worst_alert == ALERT_FAILS_GATE)
        json_object_set_new(head, "alert_fails_gate", json_true());
    with_totals(with_coverage(head, result), &result->all);
    json_set_count(head, "debug_info_only", result->debug_info_only);
    json_set_count(head, "over_limit", result_over_limit(result));
    json_set_counts(head, "missing",
                    (uint64_t[]){result->misses[SIDE_BASE].contexts, result->misses[SIDE_DIFF].contexts});
    json_set_counts(head, "failed",
                    (uint64_t[]){result->failures[SIDE_BASE].contexts, result->failures[SIDE_DIFF].contexts});
    json_set_count(head, "samples", result->samples.totals.samples);
    json_set_count(head, "changed_samples", result->changed_samples);
    if (result_has_side_samples(result))
        json_set_times(head, "samples", result, result->side_runs[SIDE_BASE].samples,
                       result->side_runs[SIDE_DIFF].samples);
    json_set_count(head, "unexplained", result->unexplained);
    json_object_set_new(head, "new_sites", site_counts_json(result->sites[SIDE_DIFF]));
    json_object_set_new(head, "gone_sites", site_counts_json(result->sites[SIDE_BASE]));
    if (setup->kind == RUN_DIFF)
        add_pairing(head, result);
    json_object_set_new(head, "inputs", text_list_json(&setup->inputs));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        json_object_set_new(head, side_name(side), side_json(&setup->sides[side]));
    with_identity(head, setup, run_json(setup));
    json_object_set_new(head, "tiers", tiers_json(result));
    json_object_set_new(head, "metrics", metrics_json(result, for_page));
    json_object_set_new(head, "misses", problems_json(setup, result->misses));
    json_object_set_new(head, "failures", problems_json(setup, result->failures));
    return head;
}
