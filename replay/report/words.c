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

static void describe_differences(const struct diff_result *result, struct buffer *text)
{
    const struct totals *all = &result->all;
    if (diff_result_contexts(result) == 0)
        buffer_printf(text, "Nothing was compared: there are no contexts.");
    else if (all->compared == 0)
        buffer_printf(text, "Nothing was compared: no context compiled on both sides.");
    else if (all->different == 0)
        buffer_printf(text, "No differences in %s.", phrase_counted(all->compared, "method").text);
    else
        buffer_printf(text, "%s of %s %s: %s smaller, %s larger, %s the same size.", phrase_count(all->different).text,
                      phrase_counted(all->compared, "method").text, all->different == 1 ? "differs" : "differ",
                      phrase_count(all->smaller).text, phrase_count(all->larger).text,
                      phrase_count(all->different - all->smaller - all->larger).text);
}

static void describe_size(const struct diff_result *result, struct buffer *text)
{
    uint64_t base = result->all.bytes[SIDE_BASE];
    uint64_t diff = result->all.bytes[SIDE_DIFF];
    if (result->all.different > 0)
        buffer_printf(text, "Code size goes from %s to %s bytes (%s, %s).", phrase_count(base).text,
                      phrase_count(diff).text, phrase_change(base, diff).text, phrase_percent_change(base, diff).text);
}

static void describe_samples(const struct diff_result *result, struct buffer *text)
{
    if (result->samples.runs > 0)
        buffer_printf(text, "%.1f%% of the samples lie in changed methods (%s of %s).",
                      diff_result_sample_share(result, result->changed_samples),
                      phrase_count(result->changed_samples).text, phrase_count(result->samples.totals.samples).text);
}

static void describe_limit(const struct diff_result *result, struct buffer *text)
{
    if (result->setup.fail_on >= 0)
        buffer_printf(text, "%s grew by more than %g%%.", phrase_counted(result->over_limit, "method").text,
                      result->setup.fail_on);
}

static void describe_debug_info(const struct diff_result *result, struct buffer *text)
{
    if (result->debug_info_only > 0)
        buffer_printf(text, "%s changed in debug info alone, which does not count as a difference.",
                      phrase_counted(result->debug_info_only, "method").text);
}

static void describe_left_out(const struct diff_result *result, struct buffer *text)
{
    uint64_t contexts = diff_result_contexts(result);
    if (contexts == result->all.compared)
        return;
    buffer_printf(text, "The totals leave out %s of %s", phrase_count(contexts - result->all.compared).text,
                  phrase_counted(contexts, "context").text);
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
    const char *separator = ":";
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        if (reasons[i].count > 0) {
            buffer_printf(text, "%s %s %s", separator, phrase_count(reasons[i].count).text, reasons[i].what);
            separator = ",";
        }
    }
    buffer_printf(text, ".");
}

static void describe_no_optimization(const struct diff_result *result, struct buffer *text)
{
    uint64_t optimized = result->tiers[TIER_UNKNOWN].compared;
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        optimized += tier_is_optimized(tier) ? result->tiers[tier].compared : 0;
    if (result->all.compared > 0 && optimized == 0)
        buffer_printf(text, "No optimised method was compared; 'jitrr collect --all-methods' records them.");
}

static void describe_shard(const struct diff_result *result, struct buffer *text)
{
    if (result->setup.shard_count > 1)
        buffer_printf(text, "This is only shard %" PRIu32 " of %" PRIu32 "; 'jitrr report' joins them.",
                      result->setup.shard, result->setup.shard_count);
}

void describe_findings(const struct diff_result *result, struct text_list *sentences)
{
    static void (*const describers[])(const struct diff_result *, struct buffer *) = {
        describe_differences, describe_size,     describe_samples,         describe_limit,
        describe_debug_info,  describe_left_out, describe_no_optimization, describe_shard,
    };
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(describers); i++) {
        text.size = 0;
        describers[i](result, &text);
        if (text.size > 0)
            text_list_add(sentences, buffer_text(&text));
    }
    buffer_free(&text);
}
