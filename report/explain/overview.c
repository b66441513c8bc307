// What stands out among many methods, and then the methods.
#include <inttypes.h>

#include "report/explain/explain.h"
#include "report/explain/time.h"

enum {
    FEWEST_FOR_OVERVIEW = 5,
    SHOWN = 10,
};

static void print_name(struct printer *printer, const struct survey *survey, const struct surveyed *method,
                       uint64_t samples)
{
    if (survey->tally.runs > 0)
        fprintf(printer->stream, "  %6s", phrase_share(samples, survey->tally.totals.samples).text);
    fprintf(printer->stream, "  %s (-c %" PRIu64 ")", short_name(printer, method->name), method->context);
}

static bool print_highlights(struct printer *printer, struct survey *survey, unsigned group, struct error *error)
{
    static const char *const titles[] = {"Calls that were not inlined", "Allocations", "Range checks", "Other costs"};
    for (uint32_t i = 0; i < survey->highlights[group].count && i < SHOWN; i++) {
        const struct highlight *highlight = &survey->highlights[group].items[i];
        const struct surveyed *method = &survey->methods.items[highlight->method];
        if ((printer->it = survey_load(survey, method, error)) == NULL)
            return false;
        const struct site *site = &printer->it->sites[highlight->site];
        if (i == 0)
            fprintf(printer->stream, "\n%s, in %s:\n", titles[group], survey->tally.runs > 0 ? "hot code" : "loops");
        print_name(printer, survey, method, highlight->samples);
        fprintf(printer->stream, ": %s\n", site_text(printer, site, ""));
        const char *first = refusals_find_first(&survey->refusals, site);
        print_reason(printer, NULL, refusal_lead(site), first != NULL ? first : site->reason,
                     survey->tally.runs > 0 ? 14 : 6);
    }
    return true;
}

static uint64_t best_of(const struct survey *survey, unsigned group)
{
    return survey->highlights[group].count > 0 ? survey->highlights[group].items->samples : 0;
}

// The one with the hottest site comes first.
static int compare_groups(const void *left, const void *right, void *survey)
{
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return best_of(survey, a) != best_of(survey, b) ? ORDER(best_of(survey, b), best_of(survey, a)) : ORDER(a, b);
}

static void print_time(struct printer *printer, const struct survey *survey)
{
    time_print(printer->stream, &survey->time.tally);
    for (uint32_t i = 0; i < survey->hot_lines.lines.count && i < SHOWN; i++) {
        const struct hot_place *line = &survey->hot_lines.lines.items[i];
        fprintf(printer->stream, "%s  %6s  %s  (-c %" PRIu64 ")\n",
                i == 0 ? "\nHottest lines, with what they call that has no source:\n" : "",
                phrase_share(line->samples + line->callee_samples, survey->tally.totals.samples).text,
                source_text(printer, &line->source, true), survey->methods.items[line->method].context);
    }
    fputs(survey->symbols == NULL ? "Add --symbols with the folder of your build to see its hottest lines.\n\n" : "\n",
          printer->stream);
}

static bool print_overview(struct printer *printer, struct survey *survey, struct error *error)
{
    if (survey->tally.runs > 0)
        print_time(printer, survey);
    uint64_t inlines = 0, counts[SITE_GROUP_COUNT] = {0};
    LIST_EACH (method, survey->methods) {
        inlines += method->inlines;
        for (size_t group = 0; group < SITE_GROUP_COUNT; group++)
            counts[group] += method->counts[group];
    }
    fprintf(printer->stream, "%s with %s and, apart from paths that only throw, %s, %s, %s and %s.\n",
            phrase_counted(survey->methods.count, "method").text, phrase_counted(inlines, "inline").text,
            phrase_counted(counts[SITE_CALL], "call").text, phrase_counted(counts[SITE_ALLOCATION], "allocation").text,
            phrase_counted(counts[SITE_RANGE_CHECK], "range check").text,
            phrase_counted(counts[SITE_COSTS], "other cost").text);
    if (survey->tally.runs == 0)
        fputs("There are no samples to rank by: " SAMPLES_ADVICE ".\n", printer->stream);
    for (uint32_t i = 0; i < survey->ranking.count && i < SHOWN; i++) {
        const struct surveyed *method = &survey->methods.items[survey->ranking.items[i]];
        const struct hot_method *time = survey_time_of(survey, method);
        if (time->samples + time->outside == 0)
            break;
        fputs(i == 0 ? "\nHottest methods:\n" : "", printer->stream);
        print_name(printer, survey, method, time->samples + time->outside);
        fprintf(printer->stream, ", %s; own code %s, total %s\n", tier_name(method->tier),
                phrase_share(time->samples, survey->tally.totals.samples).text,
                phrase_share(time->total, survey->tally.totals.samples).text);
    }
    unsigned groups[SITE_GROUP_COUNT] = {SITE_CALL, SITE_ALLOCATION, SITE_RANGE_CHECK, SITE_COSTS};
    qsort_r(groups, SITE_GROUP_COUNT, sizeof *groups, compare_groups, survey);
    for (size_t i = 0; i < SITE_GROUP_COUNT; i++)
        if (!print_highlights(printer, survey, groups[i], error))
            return false;
    return true;
}

bool survey_print(FILE *stream, struct survey *survey, size_t top, bool shows_all_inlines, struct error *error)
{
    struct printer printer = {stream, survey->symbols, .shows_all_inlines = shows_all_inlines};
    bool has_overview = survey->methods.count >= FEWEST_FOR_OVERVIEW || top == 0;
    bool printed = !has_overview || print_overview(&printer, survey, error);
    text_list_free(&printer.texts);
    for (size_t i = 0; printed && i < survey->methods.count && i < top && !ferror(stream); i++) {
        const struct surveyed *method = &survey->methods.items[survey->ranking.items[i]];
        if ((printer.it = survey_load(survey, method, error)) == NULL)
            return false;
        fputs(i > 0 || has_overview ? "\n" : "", stream);
        print_method(&printer, survey, method);
        text_list_free(&printer.texts);
    }
    if (printer.has_folded)
        fputs("\nThe framework's inlinees are folded into the lines that call them: --all-inlines shows each.\n",
              stream);
    if (printed && top > 0 && top < survey->methods.count)
        fprintf(stream, "\nand %s more: choose with --method or -c, or print all with --top 0\n",
                phrase_count(survey->methods.count - top).text);
    fputs(top == 0 ? "\n" : "", stream);
    return printed;
}
