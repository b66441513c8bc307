#include "report/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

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

struct phrase phrase_share(const struct diff_result *result, uint64_t samples)
{
    struct phrase phrase = {"<0.1%"};
    uint64_t total = result->samples.totals.samples;
    double percent = total > 0 ? 100 * (double)samples / (double)total : 0;
    if (samples == 0 || percent >= 0.1)
        snprintf(phrase.text, sizeof phrase.text, "%.1f%%", percent);
    return phrase;
}

struct phrase phrase_sites(const uint64_t counts[CHANGE_KIND_COUNT])
{
    static const char *const nouns[CHANGE_KIND_COUNT] = {"allocation", "range check", "call", "indirect call"};
    struct phrase phrase = {0};
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        size_t used = strlen(phrase.text);
        if (counts[kind] > 0)
            snprintf(phrase.text + used, sizeof phrase.text - used, "%s%.28s", used ? ", " : "",
                     phrase_counted(counts[kind], nouns[kind]).text);
    }
    return phrase;
}

struct phrase phrase_metric(int64_t scaled)
{
    uint64_t size = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    struct phrase phrase = grouped(scaled < 0 ? "-" : "", size / METRIC_SCALE);
    size_t used = strlen(phrase.text);
    if (size % METRIC_SCALE != 0)
        snprintf(phrase.text + used, sizeof phrase.text - used, ".%03u", (unsigned)(size % METRIC_SCALE));
    return phrase;
}

struct phrase phrase_place(const json_t *site)
{
    struct phrase phrase = {0};
    const char *name = json_text(site, "file");
    for (const char *slash; (slash = strpbrk(name, "/\\")) != NULL;)
        name = slash + 1;
    if (name[0] != '\0' && strlen(name) < 100)
        snprintf(phrase.text, sizeof phrase.text, "%.100s:%lld", name,
                 json_integer_value(json_object_get(site, "line")));
    return phrase;
}
