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
    struct phrase phrase;
    struct buffer text = {0};
    sections_append(&text, sections);
    snprintf(phrase.text, sizeof phrase.text, "%s", buffer_text(&text));
    buffer_free(&text);
    return phrase;
}

struct phrase phrase_share(uint64_t part, uint64_t whole)
{
    struct phrase phrase = {"<0.1%"};
    double percent = whole > 0 ? 100 * (double)part / (double)whole : 0;
    if (part == 0 || percent >= 0.1)
        snprintf(phrase.text, sizeof phrase.text, "%.1f%%", percent);
    return phrase;
}

struct phrase phrase_others(uint64_t methods)
{
    struct phrase phrase = {0};
    if (methods > 1)
        snprintf(phrase.text, sizeof phrase.text, " and %.64s", phrase_counted(methods - 1, "other method").text);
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

struct phrase phrase_place(const char *file, uint32_t line)
{
    struct phrase phrase = {0};
    for (const char *slash; (slash = strpbrk(file, "/\\")) != NULL;)
        file = slash + 1;
    if (file[0] != '\0' && strlen(file) < 100)
        snprintf(phrase.text, sizeof phrase.text, "%.100s:%" PRIu32, file, line);
    return phrase;
}
