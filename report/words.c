#include "report/words.h"

#include <inttypes.h>
#include <math.h>

__attribute__((format(printf, 1, 2))) static struct phrase phrase_of(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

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
    return phrase_of("%s %s%s", phrase_count(count).text, noun, count == 1 ? "" : "s");
}

struct phrase phrase_change(uint64_t base, uint64_t diff)
{
    return diff < base ? grouped("-", base - diff) : grouped(diff > base ? "+" : "", diff - base);
}

struct phrase phrase_percent_change(uint64_t base, uint64_t diff)
{
    double percent = percent_change(base, diff);
    // A real change must not read as none.
    int decimals = fabs(percent) >= 0.005 ? 2 : (int)fmin(12, ceil(-log10(fabs(percent))));
    return base != diff ? phrase_of("%+.*f%%", decimals, percent) : phrase_of("0%%");
}

struct phrase phrase_sections(unsigned sections)
{
    struct buffer text = {0};
    sections_append(&text, sections);
    struct phrase phrase = phrase_of("%s", buffer_text(&text));
    buffer_free(&text);
    return phrase;
}

struct phrase phrase_share(uint64_t part, uint64_t whole)
{
    double percent = whole > 0 ? 100 * (double)part / (double)whole : 0;
    return part == 0 || percent >= 0.1 ? phrase_of("%.1f%%", percent) : phrase_of("<0.1%%");
}

struct phrase phrase_samples_change(const struct result *result, uint64_t base, uint64_t diff)
{
    struct time_change time = result_time_change(result, base, diff);
    struct phrase change = time.is_noise ? phrase_of("within noise")
                           : base == 0   ? phrase_of("new")
                                         : phrase_of("%+.0f%%", time.percent);
    return phrase_of("%s to %s (%s)", phrase_count(base).text, phrase_count(diff).text, change.text);
}

struct phrase phrase_others(uint64_t methods)
{
    return methods > 1 ? phrase_of(" and %s", phrase_counted(methods - 1, "other method").text) : (struct phrase){0};
}

char *words_for_sites(const uint64_t counts[CHANGE_KIND_COUNT])
{
    struct buffer text = {0};
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (counts[kind] > 0)
            buffer_printf(&text, "%s%s", text.size > 0 ? ", " : "",
                          kind == CHANGE_STRUCT_COPY && counts[kind] > 1
                              ? phrase_of("%s struct copies", phrase_count(counts[kind]).text).text
                              : phrase_counted(counts[kind], change_kind_nouns[kind]).text);
    }
    buffer_text(&text);
    return (char *)text.bytes;
}

const char *words_for_rarity(enum how_often how_often)
{
    return runs_often(how_often) ? "" : how_often == RUNS_ONCE ? " (runs once)" : " (runs sometimes)";
}

struct phrase phrase_metric(int64_t scaled)
{
    uint64_t size = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    struct phrase whole = grouped(scaled < 0 ? "-" : "", size / METRIC_SCALE);
    return size % METRIC_SCALE != 0 ? phrase_of("%s.%03u", whole.text, (unsigned)(size % METRIC_SCALE)) : whole;
}

struct phrase phrase_place(const char *file, uint32_t line)
{
    for (const char *slash; (slash = strpbrk(file, "/\\")) != NULL;)
        file = slash + 1;
    return file[0] != '\0' && strlen(file) < 100 ? phrase_of("%s:%" PRIu32, file, line) : (struct phrase){0};
}
