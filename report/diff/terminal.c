// The short summary on standard output.
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "report/report.h"
#include "report/words.h"
#include "shared/support/text.h"

enum {
    ROWS_SHOWN = 5,
    SITES_SHOWN = 10,
    LONG_NAME = 90,
};

struct terminal {
    FILE *stream;
    const char *bold;
    const char *smaller; // not green and red, which would say better and worse
    const char *larger;
    const char *plain;
};

static struct terminal terminal_for(FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    if (!isatty(fileno(stream)) || (no_color != NULL && no_color[0] != '\0') || kind == NULL ||
        strcmp(kind, "dumb") == 0)
        return (struct terminal){stream, "", "", "", ""};
    return (struct terminal){stream, "\033[1m", "\033[36m", "\033[35m", "\033[0m"};
}

static void print_title(const struct terminal *terminal, const char *title, const char *ending)
{
    fprintf(terminal->stream, "\n%s%s%s%s\n", terminal->bold, title, ending, terminal->plain);
}

static void print_side(FILE *stream, const char *title, const struct side_setup *side)
{
    fprintf(stream, "%s: %s%s%s", title, side->subject, side->subject[0] != '\0' ? " on " : "", side->jit);
    for (size_t i = 0; i < side->options.count; i++)
        fprintf(stream, "%s %s", i == 0 ? " with" : "", side->options.items[i]);
    if (side->subject[0] == '\0')
        fprintf(stream, " (%s)%s%s", side->path, side->reason[0] != '\0' ? ", " : "", side->reason);
    fputc('\n', stream);
}

static void print_findings(const struct terminal *terminal, const struct diff_result *result)
{
    struct text_list sentences = {0};
    describe_findings(result, &sentences);
    print_title(terminal, sentences.items[0], "");
    for (size_t i = 1; i < sentences.count; i++)
        fprintf(terminal->stream, "%s\n", sentences.items[i]);
    text_list_free(&sentences);
}

static void print_change(const struct terminal *terminal, uint64_t base, uint64_t diff)
{
    const char *color = diff < base ? terminal->smaller : terminal->larger;
    fprintf(terminal->stream, "%s%10s %9s%s", base != diff ? color : "", phrase_change(base, diff).text,
            phrase_percent_change(base, diff).text, terminal->plain);
}

static void print_tiers(const struct terminal *terminal, const struct diff_result *result)
{
    if (result->all.compared == 0)
        return;
    fprintf(terminal->stream, "\n%s%-22s %10s %10s %13s %10s%s\n", terminal->bold, "Tier", "Compared", "Different",
            "Base bytes", "Change", terminal->plain);
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        const struct totals *totals = &result->tiers[tier];
        if (totals->compared == 0)
            continue;
        fprintf(terminal->stream, "%-22s %10s %10s %13s ", tier_name(tier), phrase_count(totals->compared).text,
                phrase_count(totals->different).text, phrase_count(totals->bytes[SIDE_BASE]).text);
        print_change(terminal, totals->bytes[SIDE_BASE], totals->bytes[SIDE_DIFF]);
        fputc('\n', terminal->stream);
    }
}

// A signature can fill several lines, and the context number already tells overloads apart.
static void print_name(FILE *stream, const char *name)
{
    const char *parameters = strchr(name + strcspn(name, ":"), '(');
    if (strlen(name) > LONG_NAME && parameters != NULL)
        fprintf(stream, "%.*s(...)", (int)(parameters - name), name);
    else
        fputs(name, stream);
}

static void print_leaderboard(const struct terminal *terminal, const struct diff_result *result,
                              const struct leaderboard *board)
{
    const struct leaders *ranking = &result->rankings[board->kind];
    if (ranking->count > 0)
        print_title(terminal, board->title, "");
    for (size_t i = 0; i < ranking->count && i < ROWS_SHOWN; i++) {
        const struct difference *method = ranking->items[i];
        if (board->kind == RANK_HOTTEST)
            fprintf(terminal->stream, "%7s of samples", phrase_share(result, method->samples).text);
        print_change(terminal, method->bytes[SIDE_BASE], method->bytes[SIDE_DIFF]);
        fprintf(terminal->stream, "  #%-6" PRIu64 " ", method->context);
        print_name(terminal->stream, method->name);
        fprintf(terminal->stream, " (%s)", tier_name(method->tier));
        if (difference_change(method) == 0 && !result->setup.pairs_recordings)
            fprintf(terminal->stream, ": %s", phrase_sections(method->sections).text);
        if (site_total(method->sites.added) > 0)
            fprintf(terminal->stream, "; new: %s", phrase_sites(method->sites.added).text);
        if (site_total(method->sites.gone) > 0)
            fprintf(terminal->stream, "; gone: %s", phrase_sites(method->sites.gone).text);
        fputc('\n', terminal->stream);
    }
}

static void print_rest(FILE *stream, size_t count, size_t shown)
{
    if (count > shown)
        fprintf(stream, "%10s  and %s more; --json has them all\n", "", phrase_count(count - shown).text);
}

static void print_new_sites(const struct terminal *terminal, const struct string_table *sites)
{
    if (sites->count > 0)
        print_title(terminal, "New allocations, range checks and calls", "");
    for (size_t i = 0; i < sites->count && i < SITES_SHOWN; i++) {
        const struct finding *finding = sites->rows[i]->value;
        json_t *site = json_loads(sites->rows[i]->text, 0, NULL);
        struct phrase place = phrase_place(site);
        fprintf(terminal->stream, "  %s%s%s\n      in #%" PRIu64 " ", place.text, place.text[0] != '\0' ? ": " : "",
                json_text(site, "text"), finding->methods[0]->context);
        print_name(terminal->stream, finding->methods[0]->name);
        if (finding->count > 1)
            fprintf(terminal->stream, " and %s", phrase_counted(finding->count - 1, "other method").text);
        fputc('\n', terminal->stream);
        json_decref(site);
    }
    print_rest(terminal->stream, sites->count, SITES_SHOWN);
}

static void print_causes(const struct terminal *terminal, const struct string_table *causes)
{
    if (causes->count > 0)
        print_title(terminal, "Causes", "");
    for (size_t i = 0; i < causes->count && i < ROWS_SHOWN; i++) {
        const struct finding *finding = causes->rows[i]->value;
        json_t *cause = json_loads(causes->rows[i]->text, 0, NULL);
        fprintf(terminal->stream, "%+10" PRId64 " bytes in %-13s ", finding->change,
                phrase_counted(finding->count, "method").text);
        print_name(terminal->stream, json_text(cause, "text"));
        fputc('\n', terminal->stream);
        json_decref(cause);
    }
    print_rest(terminal->stream, causes->count, ROWS_SHOWN);
}

static void print_metrics(const struct terminal *terminal, const struct diff_result *result)
{
    bool has_title = false;
    for (size_t i = 0; i < result->metrics.count; i++) {
        const struct metric_total *total = shown_metric(result, i);
        if (total == NULL)
            continue;
        if (!has_title)
            fprintf(terminal->stream, "\n%s%-40s %15s %15s %9s %9s%s\n", terminal->bold, "Metric", "Base", "Diff",
                    "Lower in", "Higher in", terminal->plain);
        has_title = true;
        fprintf(terminal->stream, "%-40s %15s %15s %9s %9s\n", result->metrics.rows[i]->text,
                phrase_metric(total->sums[SIDE_BASE]).text, phrase_metric(total->sums[SIDE_DIFF]).text,
                phrase_count(total->lower).text, phrase_count(total->higher).text);
    }
}

static void print_unpaired(const struct terminal *terminal, const struct text_list *names, enum side side)
{
    if (names->count > 0)
        print_title(terminal, "Only in ", side_name(side));
    for (size_t i = 0; i < names->count && i < ROWS_SHOWN; i++) {
        fputs("  ", terminal->stream);
        print_name(terminal->stream, names->items[i]);
        fputc('\n', terminal->stream);
    }
    print_rest(terminal->stream, names->count, ROWS_SHOWN);
}

static void print_misses(const struct terminal *terminal, const struct problems *misses, enum side side)
{
    if (misses->causes.count > 0)
        print_title(terminal, "Missing answers in ", side_name(side));
    for (size_t i = 0; i < misses->causes.count && i < ROWS_SHOWN; i++) {
        const struct problem *group = problem_at(misses, i);
        fprintf(terminal->stream, "%10s  %s, first in #%" PRIu64 " ", phrase_count(group->count).text, group->cause,
                group->context);
        print_name(terminal->stream, group->name);
        fputc('\n', terminal->stream);
    }
    print_rest(terminal->stream, misses->causes.count, ROWS_SHOWN);
}

static void print_failures(const struct terminal *terminal, const struct diff_result *result, enum side side)
{
    const struct problems *failures = &result->failures[side];
    if (failures->causes.count > 0)
        print_title(terminal, "Failures in ", side_name(side));
    for (size_t i = 0; i < failures->causes.count && i < ROWS_SHOWN; i++) {
        const struct problem *group = problem_at(failures, i);
        fprintf(terminal->stream, "%10s  %s\n", phrase_count(group->count).text, group->cause);
        fprintf(terminal->stream, "%10s  first in #%" PRIu64 " %s\n", "", group->context, group->name);
        if (result->setup.sides[side].replay_command[0] != '\0')
            fprintf(terminal->stream, "%10s  %s -c %" PRIu64 "\n", "", result->setup.sides[side].replay_command,
                    group->context);
    }
    print_rest(terminal->stream, failures->causes.count, ROWS_SHOWN);
}

static void print_where_next(FILE *stream, const struct diff_result *result, const char *folder)
{
    if (folder == NULL) {
        if (result->all.different > 0)
            fputs("Add -o DIR for a report with listings.\n", stream);
        return;
    }
    size_t listed = diff_result_listed(result);
    if (listed < result->all.different)
        fprintf(stream, "%s of the %s have listings; --listings N makes more.\n", phrase_count(listed).text,
                phrase_counted(result->all.different, "difference").text);
    fputs("Report: ", stream);
    text_print_safe(stream, folder);
    fputs(folder[strlen(folder) - 1] == '/' ? "index.html\n" : "/index.html\n", stream);
}

void report_print_summary(FILE *stream, const struct diff_result *result, const char *folder)
{
    struct terminal terminal = terminal_for(stream);
    for (size_t i = 0; i < result->setup.alerts.count; i++)
        fprintf(stream, "%s%s%s\n\n", terminal.bold, result->setup.alerts.items[i], terminal.plain);
    print_side(stream, "Base", &result->setup.sides[SIDE_BASE]);
    print_side(stream, "Diff", &result->setup.sides[SIDE_DIFF]);
    print_findings(&terminal, result);
    print_leaderboard(&terminal, result, &leaderboards[0]);
    print_new_sites(&terminal, &result->new_sites);
    if (result->setup.pairs_recordings)
        print_causes(&terminal, &result->causes);
    print_tiers(&terminal, result);
    print_metrics(&terminal, result);
    for (size_t i = 1; i < LEADERBOARD_COUNT; i++)
        print_leaderboard(&terminal, result, &leaderboards[i]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        print_unpaired(&terminal, &result->only[side], side);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        print_misses(&terminal, &result->misses[side], side);
    if (result->missed > 0)
        fprintf(stream, "%s\n", advice_on_misses(&result->setup));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        print_failures(&terminal, result, side);
    fprintf(stream, "\n%s\n", describe_scope(&result->setup));
    print_where_next(stream, result, folder);
}
