// The short summary on standard output.
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "replay/report/report.h"
#include "replay/report/words.h"
#include "shared/support/text.h"

enum {
    ROWS_SHOWN = 5,
    LONG_NAME = 90,
};

struct terminal {
    FILE *stream;
    const char *bold;
    const char *green;
    const char *red;
    const char *plain;
};

static struct terminal terminal_for(FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    if (!isatty(fileno(stream)) || (no_color != NULL && no_color[0] != '\0') || kind == NULL ||
        strcmp(kind, "dumb") == 0)
        return (struct terminal){stream, "", "", "", ""};
    return (struct terminal){stream, "\033[1m", "\033[32m", "\033[31m", "\033[0m"};
}

static void print_side(FILE *stream, const char *title, const struct side_setup *side)
{
    fprintf(stream, "%s: %s", title, side->jit);
    for (size_t i = 0; i < side->options.count; i++)
        fprintf(stream, "%s %s", i == 0 ? " with" : "", side->options.items[i]);
    fprintf(stream, " (%s)%s%s\n", side->path, side->reason[0] != '\0' ? ", " : "", side->reason);
}

static void print_findings(const struct terminal *terminal, const struct diff_result *result)
{
    struct text_list sentences = {0};
    describe_findings(result, &sentences);
    fprintf(terminal->stream, "\n%s%s%s\n", terminal->bold, sentences.items[0], terminal->plain);
    for (size_t i = 1; i < sentences.count; i++)
        fprintf(terminal->stream, "%s\n", sentences.items[i]);
    text_list_free(&sentences);
}

static void print_change(const struct terminal *terminal, uint64_t base, uint64_t diff)
{
    const char *color = diff < base ? terminal->green : terminal->red;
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
    const char *parameters = strchr(name, '(');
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
        fprintf(terminal->stream, "\n%s%s%s\n", terminal->bold, board->title, terminal->plain);
    for (size_t i = 0; i < ranking->count && i < ROWS_SHOWN; i++) {
        const struct difference *method = ranking->items[i];
        if (board->kind == RANK_HOTTEST)
            fprintf(terminal->stream, "%6.1f%% of samples", diff_result_sample_share(result, method->samples));
        print_change(terminal, method->bytes[SIDE_BASE], method->bytes[SIDE_DIFF]);
        fprintf(terminal->stream, "  #%-6" PRIu64 " ", method->context);
        print_name(terminal->stream, method->name);
        fprintf(terminal->stream, " (%s)", tier_name(method->tier));
        if (difference_change(method) == 0)
            fprintf(terminal->stream, ": %s", phrase_sections(method->sections).text);
        fputc('\n', terminal->stream);
    }
}

static void print_rest(FILE *stream, const struct problems *problems)
{
    if (problems->causes.count > ROWS_SHOWN)
        fprintf(stream, "%10s  and %zu more; --json has them all\n", "", problems->causes.count - ROWS_SHOWN);
}

static void print_misses(const struct terminal *terminal, const struct problems *misses, enum side side)
{
    if (misses->causes.count > 0)
        fprintf(terminal->stream, "\n%sMissing answers in %s%s\n", terminal->bold, side_name(side), terminal->plain);
    for (size_t i = 0; i < misses->causes.count && i < ROWS_SHOWN; i++) {
        const struct problem *group = problem_at(misses, i);
        fprintf(terminal->stream, "%10s  %s, first in #%" PRIu64 " ", phrase_count(group->count).text, group->cause,
                group->context);
        print_name(terminal->stream, group->name);
        fputc('\n', terminal->stream);
    }
    print_rest(terminal->stream, misses);
}

static void print_failures(const struct terminal *terminal, const struct diff_result *result, enum side side)
{
    const struct problems *failures = &result->failures[side];
    if (failures->causes.count > 0)
        fprintf(terminal->stream, "\n%sFailures in %s%s\n", terminal->bold, side_name(side), terminal->plain);
    for (size_t i = 0; i < failures->causes.count && i < ROWS_SHOWN; i++) {
        const struct problem *group = problem_at(failures, i);
        fprintf(terminal->stream, "%10s  %s\n", phrase_count(group->count).text, group->cause);
        fprintf(terminal->stream, "%10s  first in #%" PRIu64 " %s\n", "", group->context, group->name);
        fprintf(terminal->stream, "%10s  %s -c %" PRIu64 "\n", "", result->setup.sides[side].replay_command,
                group->context);
    }
    print_rest(terminal->stream, failures);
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
        fprintf(stream, "%s of the %s have listings; asmdiffs --listings N makes more.\n", phrase_count(listed).text,
                phrase_counted(result->all.different, "difference").text);
    fputs("Report: ", stream);
    text_print_safe(stream, folder);
    fputs(folder[strlen(folder) - 1] == '/' ? "index.html\n" : "/index.html\n", stream);
}

void report_print_summary(FILE *stream, const struct diff_result *result, const char *folder)
{
    struct terminal terminal = terminal_for(stream);
    print_side(stream, "Base", &result->setup.sides[SIDE_BASE]);
    print_side(stream, "Diff", &result->setup.sides[SIDE_DIFF]);
    print_findings(&terminal, result);
    print_tiers(&terminal, result);
    for (size_t i = 0; i < LEADERBOARD_COUNT; i++)
        print_leaderboard(&terminal, result, &leaderboards[i]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        print_misses(&terminal, &result->misses[side], side);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        print_failures(&terminal, result, side);
    fputs("\n" ONLY_THE_JIT_CHANGED "\n", stream);
    print_where_next(stream, result, folder);
}
