#include "report/diff/verdict.h"

#include <math.h>

#include "report/words.h"

static const char *which_side(const struct problems sides[SIDE_COUNT])
{
    return sides[SIDE_BASE].contexts == 0 ? " in diff" : sides[SIDE_DIFF].contexts == 0 ? " in base" : "";
}

static void append_misses(struct buffer *text, const struct result *result)
{
    double share =
        100 * (double)result->missed_bytes / (double)(result->missed_bytes + result->all.bytes[SIDE_BASE] + 1);
    buffer_printf(text, "%s missed answers%s", phrase_counted(result->missed, "context").text,
                  which_side(result->misses));
    if (result->missed_bytes > 0)
        buffer_printf(text, " (%s%.*f%% of the code)", result->missed_on_both > 0 ? "at least " : "",
                      share < 0.1 ? 3 : 1, share);
    buffer_printf(text, ". ");
}

// What was not checked comes first, so that the rest cannot pass for an all-clear.
static void append_unchecked(struct buffer *text, const struct result *result)
{
    if (result->failed > 0)
        buffer_printf(text, "%s of %s failed%s. ", phrase_count(result->failed).text,
                      phrase_counted(result_contexts(result), "context").text, which_side(result->failures));
    if (result->damaged > 0)
        buffer_printf(text, "%s could not be read. ", phrase_counted(result->damaged, "context").text);
    if (result->missed > 0)
        append_misses(text, result);
    for (size_t i = 0; i < result->left_out.count; i++)
        buffer_printf(text, "%s of %s %s left out, which the named JIT does not fit. ",
                      phrase_counted(result->left_out.rows[i]->count, "context").text, result->left_out.rows[i]->text,
                      result->left_out.rows[i]->count == 1 ? "was" : "were");
}

static void append_differences(struct verdict *verdict, const struct result *result)
{
    struct buffer *text = &verdict->headline;
    bool has_breakdown = result->all.different > result->profile_only;
    const struct totals *all = &result->all;
    bool is_rest = text->size > 0;
    if (result_contexts(result) == 0)
        buffer_printf(text, "Nothing was compared: there are no %s.",
                      result->setup.kind == RUN_DIFF ? "pairs" : "contexts");
    else if (all->compared == 0)
        buffer_printf(text, "Nothing was compared: no context compiled on both sides.");
    else if (all->different == 0)
        buffer_printf(text, is_rest ? "The other %s did not change." : "No differences in %s.",
                      phrase_counted(all->compared, "method").text);
    else if (!has_breakdown)
        buffer_printf(text, "Only the profile or the state of classes changed any code: %s of %s.",
                      phrase_count(all->different).text, phrase_counted(all->compared, "method").text);
    else
        buffer_printf(text, "%s of %s %s", phrase_count(all->different).text,
                      phrase_counted(all->compared, "method").text, all->different == 1 ? "differs" : "differ");
    verdict->title_length = text->size;
    if (has_breakdown) {
        buffer_printf(&verdict->breakdown, "%s smaller, %s larger, %s the same size", phrase_count(all->smaller).text,
                      phrase_count(all->larger).text, phrase_count(all->different - all->smaller - all->larger).text);
        buffer_printf(text, ": %s.", buffer_text(&verdict->breakdown));
    }
}

static void describe_sites(const struct result *result, struct text_list *sentences)
{
    char *added = words_for_sites(result->sites[SIDE_DIFF]);
    char *gone = words_for_sites(result->sites[SIDE_BASE]);
    uint64_t rare = 0;
    LIST_EACH (finding, result->new_sites)
        rare += !runs_often(finding->site->how_often);
    if (result->all.different > result->profile_only && !result->setup.skips_sites)
        text_list_printf(sentences, "New: %s. Gone: %s.", added[0] != '\0' ? added : "nothing",
                         gone[0] != '\0' ? gone : "nothing");
    free(added);
    free(gone);
    if (rare > 0)
        text_list_printf(sentences, "Not counted: %s that will run only once or sometimes.",
                         phrase_counted(rare, "new site").text);
    if (result->allowed.count > 0)
        text_list_printf(sentences, "Allowed by comments: %s.", phrase_counted(result->allowed.count, "new site").text);
    if (result->unfollowed > 0)
        text_list_printf(sentences, "Not followed: %s, which may allocate.",
                         phrase_counted(result->unfollowed, "new call").text);
    if (result->unexplained > 0)
        text_list_printf(sentences, "%s could not be explained, and may have new sites.",
                         phrase_counted(result->unexplained, "difference").text);
    if (result->setup.fail_on_new != 0)
        text_list_printf(sentences, "%s of the kinds that --fail-on-new names.",
                         phrase_counted(result_forbidden_sites(result), "new site").text);
    if (result->profile_only > 0 && result->all.different > result->profile_only)
        text_list_printf(sentences, "The profile or the state of classes alone explains %s, which no gate counts.",
                         phrase_counted(result->profile_only, "difference").text);
}

static void describe_left_out(const struct result *result, struct text_list *sentences)
{
    uint64_t contexts = result_contexts(result);
    const struct {
        uint64_t count;
        const char *what;
    } reasons[] = {
        {result->failures[SIDE_BASE].contexts, "failed in base"},
        {result->failures[SIDE_DIFF].contexts, "failed in diff"},
        {result->misses[SIDE_BASE].contexts, "missed in base"},
        {result->misses[SIDE_DIFF].contexts, "missed in diff"},
        {result->damaged, "damaged"},
    };
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        if (reasons[i].count > 0)
            buffer_printf(&text, "%s %s %s", text.size > 0 ? "," : ":", phrase_count(reasons[i].count).text,
                          reasons[i].what);
    }
    if (contexts > result->all.compared)
        text_list_printf(sentences, "The totals leave out %s of %s%s.",
                         phrase_count(contexts - result->all.compared).text, phrase_counted(contexts, "context").text,
                         buffer_text(&text));
    buffer_free(&text);
    size_t other_tier = result->other_tier.count;
    if (other_tier + result->only[SIDE_BASE].count + result->only[SIDE_DIFF].count > 0)
        text_list_printf(sentences, "Not compared: %s only in base, %s only in diff, %s at another tier on each side.",
                         phrase_counted(result->only[SIDE_BASE].count, "method").text,
                         phrase_count(result->only[SIDE_DIFF].count).text, phrase_count(other_tier).text);
}

static void describe_absent_metrics(const struct result *result, struct text_list *sentences)
{
    const struct text_list *wanted = &result->setup.metrics;
    for (size_t i = 0; i < wanted->count; i++) {
        const struct string_row *row = string_table_find(&result->metrics, wanted->items[i]);
        if (strcmp(wanted->items[i], "CodeSize") != 0 &&
            (row == NULL || ((struct metric_total *)row->value)->compared == 0))
            text_list_printf(sentences,
                             "The metric %s has no total, since the JITs did not both report it as a measure.",
                             wanted->items[i]);
    }
}

static void add_side_samples(struct text_list *sentences, const struct result *result, bool with_figures)
{
    const struct sample_totals *base = &result->side_runs[SIDE_BASE], *diff = &result->side_runs[SIDE_DIFF];
    if (with_figures)
        text_list_printf(sentences, "Samples of the whole run go from %s.",
                         phrase_samples_change(result, base->samples, diff->samples).text);
    double before = samples_interval_milliseconds(base), after = samples_interval_milliseconds(diff);
    if (lround(10 * before) != lround(10 * after))
        text_list_printf(sentences, "A sample is %.1f ms in the base and %.1f ms in the diff. Changes are of CPU time.",
                         before, after);
}

struct verdict verdict_of(const struct result *result, bool with_figures)
{
    const struct setup *setup = &result->setup;
    struct verdict verdict = {0};
    struct text_list *sentences = &verdict.remarks;
    append_unchecked(&verdict.headline, result);
    append_differences(&verdict, result);
    describe_sites(result, sentences);

    uint64_t base = result->all.bytes[SIDE_BASE];
    uint64_t diff = result->all.bytes[SIDE_DIFF];
    if (with_figures && result->all.different > 0)
        text_list_printf(sentences, "Code size goes from %s to %s bytes (%s, %s).", phrase_count(base).text,
                         phrase_count(diff).text, phrase_change(base, diff).text,
                         phrase_percent_change(base, diff).text);
    if (with_figures && result->samples.runs > 0)
        text_list_printf(sentences, "%s of the samples lie in changed methods (%s of %s).",
                         phrase_share(result->changed_samples, result->samples.totals.samples).text,
                         phrase_count(result->changed_samples).text, phrase_count(result->samples.totals.samples).text);
    if (result_has_side_samples(result))
        add_side_samples(sentences, result, with_figures);
    if (setup->fail_on >= 0)
        text_list_printf(sentences, "%s grew by more than %g%%.",
                         phrase_counted(result_over_limit(result), "method").text, setup->fail_on);
    if (result->debug_info_only > 0)
        text_list_printf(sentences, "%s changed in debug info alone, which does not count as a difference.",
                         phrase_counted(result->debug_info_only, "method").text);
    describe_left_out(result, sentences);
    describe_absent_metrics(result, sentences);
    uint64_t optimized = result->tiers[TIER_UNKNOWN].compared;
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        optimized += tier_is_optimized(tier) ? result->tiers[tier].compared : 0;
    if (result->all.compared > 0 && optimized == 0 && setup->kind == RUN_ASMDIFFS)
        text_list_add(sentences, "No optimised method was compared; 'jitrr collect --all-methods' records them.");
    if (setup->shard_count > 1)
        text_list_printf(sentences, ONLY_A_SHARD, setup->shard, setup->shard_count);
    return verdict;
}

void verdict_free(struct verdict *verdict)
{
    buffer_free(&verdict->headline);
    buffer_free(&verdict->breakdown);
    text_list_free(&verdict->remarks);
}

const char *describe_scope(const struct setup *setup)
{
    return setup->kind == RUN_DIFF
               ? "Each method's most optimised code was compared. Size alone does not say which side is faster."
               : "Only the JIT changed: the IL, the framework's too, is the recorded one.";
}

const char *advice_on_misses(const struct setup *setup)
{
    return setup->kind == RUN_DIFF
               ? "A recording misses when another build of the JIT replays it: install the runtime that made it."
               : "A JIT asked what the recorded one did not. To compare these methods too, record the program on each "
                 "side and use 'jitrr diff', as in 'jitrr diff --diff-option K=V -- COMMAND'.";
}

const struct metric_total *shown_metric(const struct result *result, size_t index)
{
    const struct string_row *row = result->metrics.rows[index];
    const struct metric_total *total = row->value;
    const struct text_list *wanted = &result->setup.metrics;
    bool shown = wanted->count > 0 ? text_list_has(wanted, row->text) : total->lower + total->higher > 0;
    return shown && total->compared > 0 ? total : NULL;
}
