// What stands out among many methods, and then the methods.
#include <inttypes.h>
#include <stdlib.h>

#include "cli/explaining.h"
#include "report/words.h"
#include "shared/support/text.h"

enum {
    FEWEST_FOR_OVERVIEW = 5,
    SHOWN = 10,
};

static void print_heat(const struct survey *survey, uint64_t samples)
{
    fputs("  ", stdout);
    if (survey->tally.runs == 0)
        return;
    print_share(stdout, samples, survey->tally.totals.samples);
    fputs("  ", stdout);
}

static bool print_highlights(const struct survey *survey, enum site_kind kind, const char *title, struct error *error)
{
    for (uint32_t i = 0; i < survey_highlight_count(survey, kind) && i < SHOWN; i++) {
        const struct highlight *highlight = &survey->highlights[kind][i];
        const struct surveyed *method = &survey->methods.items[highlight->method];
        struct explanation explanation;
        if (!survey_load(survey, method, &explanation, error))
            return false;
        const struct site *site = &explanation.sites[highlight->site];
        if (i == 0)
            printf("\n%s, in %s:\n", title, survey->tally.runs > 0 ? "hot code" : "loops");
        print_heat(survey, highlight->samples);
        print_short_name(stdout, method->name);
        printf(" (-c %" PRIu64 "): ", method->context);
        print_site(survey->symbols, &explanation, site);
        if (site->reason[0] != '\0') {
            const char *first = survey_first_refusal(survey, site);
            printf("%*s%s", survey->tally.runs > 0 ? 14 : 6, "",
                   site->reason_is_of_guess ? "its likeliest target: " : "");
            text_print_safe(stdout, first != NULL ? first : site->reason);
            puts("");
        }
        explanation_free(&explanation);
    }
    return true;
}

static bool print_overview(const struct survey *survey, const uint32_t *ranking, struct error *error)
{
    uint64_t inlines = 0, counts[SITE_KIND_COUNT] = {0};
    LIST_EACH (method, survey->methods) {
        inlines += method->inlines;
        for (size_t kind = 0; kind < SITE_KIND_COUNT; kind++)
            counts[kind] += method->counts[kind];
    }
    printf("%s with %s and, apart from paths that only throw, %s, %s and %s.\n",
           phrase_counted(survey->methods.count, "method").text, phrase_counted(inlines, "inline").text,
           phrase_counted(counts[SITE_CALL], "call").text, phrase_counted(counts[SITE_ALLOCATION], "allocation").text,
           phrase_counted(counts[SITE_RANGE_CHECK], "range check").text);
    if (survey->tally.runs == 0)
        puts("There are no samples to rank by: " SAMPLES_ADVICE ".");
    for (uint32_t i = 0; i < survey->methods.count && i < SHOWN && survey->methods.items[ranking[i]].samples > 0; i++) {
        const struct surveyed *method = &survey->methods.items[ranking[i]];
        fputs(i == 0 ? "\nHottest methods:\n" : "", stdout);
        print_heat(survey, method->samples);
        print_short_name(stdout, method->name);
        printf(" (-c %" PRIu64 "), %s\n", method->context, tier_name(method->tier));
    }
    return print_highlights(survey, SITE_CALL, "Calls that were not inlined", error) &&
           print_highlights(survey, SITE_ALLOCATION, "Allocations", error) &&
           print_highlights(survey, SITE_RANGE_CHECK, "Range checks", error);
}

bool explain_print(const struct survey *survey, size_t top, struct error *error)
{
    uint32_t *ranking = survey_ranking(survey);
    bool has_overview = survey->methods.count >= FEWEST_FOR_OVERVIEW || top == 0;
    bool printed = !has_overview || print_overview(survey, ranking, error);
    for (size_t i = 0; printed && i < survey->methods.count && i < top && !ferror(stdout); i++) {
        struct explanation explanation;
        printed = survey_load(survey, &survey->methods.items[ranking[i]], &explanation, error);
        if (printed) {
            fputs(i > 0 || has_overview ? "\n" : "", stdout);
            print_explanation(survey, &survey->methods.items[ranking[i]], &explanation);
            explanation_free(&explanation);
        }
    }
    if (printed && top > 0 && top < survey->methods.count)
        printf("\nand %s more: choose with --method or -c, or print all with --top 0\n",
               phrase_count(survey->methods.count - top).text);
    fputs(top == 0 ? "\n" : "", stdout);
    free(ranking);
    return printed;
}
