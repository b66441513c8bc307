#include "replay/report/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

const struct leaderboard leaderboards[LEADERBOARD_COUNT] = {
    {RANK_HOTTEST, "Hottest changed methods"},
    {RANK_MOST_BYTES_SAVED, "Largest improvements"},
    {RANK_MOST_BYTES_ADDED, "Largest regressions"},
    {RANK_SAME_SIZE, "Changed at the same size"},
};

static struct phrase grouped(const char *sign, uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct phrase phrase = {0};
    char *end = stpcpy(phrase.text, sign);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return phrase;
}

struct phrase phrase_count(uint64_t count)
{
    return grouped("", count);
}

struct phrase phrase_counted(uint64_t count, const char *noun)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.32s %s%s", phrase_count(count).text, noun, count == 1 ? "" : "s");
    return phrase;
}

struct phrase phrase_change(uint64_t base, uint64_t diff)
{
    return diff < base ? grouped("-", base - diff) : grouped(diff > base ? "+" : "", diff - base);
}

struct phrase phrase_percent_change(uint64_t base, uint64_t diff)
{
    struct phrase phrase = {"0%"};
    double percent = percent_change(base, diff);
    // A real change must not read as none.
    int decimals = fabs(percent) >= 0.005 ? 2 : (int)fmin(12, ceil(-log10(fabs(percent))));
    if (base != diff)
        snprintf(phrase.text, sizeof phrase.text, "%+.*f%%", decimals, percent);
    return phrase;
}

struct phrase phrase_sections(unsigned sections)
{
    struct phrase phrase = {0};
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        size_t used = strlen(phrase.text);
        if (sections & 1U << section)
            snprintf(phrase.text + used, sizeof phrase.text - used, "%s%s", used ? ", " : "", section_name(section));
    }
    return phrase;
}

static void describe_differences(const struct diff_result *result, struct text_list *sentences)
{
    const struct totals *all = &result->all;
    if (diff_result_contexts(result) == 0)
        text_list_printf(sentences, "Nothing was compared: there are no contexts.");
    else if (all->compared == 0)
        text_list_printf(sentences, "Nothing was compared: no context compiled on both sides.");
    else if (all->different == 0)
        text_list_printf(sentences, "No differences in %s.", phrase_counted(all->compared, "method").text);
    else
        text_list_printf(sentences, "%s of %s %s: %s smaller, %s larger, %s the same size.",
                         phrase_count(all->different).text, phrase_counted(all->compared, "method").text,
                         all->different == 1 ? "differs" : "differ", phrase_count(all->smaller).text,
                         phrase_count(all->larger).text,
                         phrase_count(all->different - all->smaller - all->larger).text);
}

static void describe_left_out(const struct diff_result *result, struct text_list *sentences)
{
    uint64_t contexts = diff_result_contexts(result);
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
}

void describe_findings(const struct diff_result *result, struct text_list *sentences)
{
    const struct diff_setup *setup = &result->setup;
    uint64_t base = result->all.bytes[SIDE_BASE];
    uint64_t diff = result->all.bytes[SIDE_DIFF];
    describe_differences(result, sentences);
    if (result->all.different > 0)
        text_list_printf(sentences, "Code size goes from %s to %s bytes (%s, %s).", phrase_count(base).text,
                         phrase_count(diff).text, phrase_change(base, diff).text,
                         phrase_percent_change(base, diff).text);
    if (result->samples.runs > 0)
        text_list_printf(sentences, "%.1f%% of the samples lie in changed methods (%s of %s).",
                         diff_result_sample_share(result, result->changed_samples),
                         phrase_count(result->changed_samples).text, phrase_count(result->samples.totals.samples).text);
    if (setup->fail_on >= 0)
        text_list_printf(sentences, "%s grew by more than %g%%.", phrase_counted(result->over_limit, "method").text,
                         setup->fail_on);
    if (result->debug_info_only > 0)
        text_list_printf(sentences, "%s changed in debug info alone, which does not count as a difference.",
                         phrase_counted(result->debug_info_only, "method").text);
    describe_left_out(result, sentences);
    uint64_t optimized = result->tiers[TIER_UNKNOWN].compared;
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        optimized += tier_is_optimized(tier) ? result->tiers[tier].compared : 0;
    if (result->all.compared > 0 && optimized == 0)
        text_list_add(sentences, "No optimised method was compared; 'jitrr collect --all-methods' records them.");
    if (setup->shard_count > 1)
        text_list_printf(sentences, "This is only shard %" PRIu32 " of %" PRIu32 "; 'jitrr report' joins them.",
                         setup->shard, setup->shard_count);
}
