// summary.md, which is short enough to paste into a pull request.
#include <inttypes.h>

#include "report/markdown.h"
#include "report/report.h"
#include "report/words.h"

enum {
    FAILURES_SHOWN = 5,
    METRICS_SHOWN = 30,
};

// An alert may quote a user's text.
static void write_plain(FILE *stream, const char *text)
{
    for (; *text != '\0'; text++)
        fprintf(stream, strchr("\\`*_[]<>&|~#@$", *text) != NULL ? "\\%c" : "%c", *text);
}

static void write_setup(FILE *stream, const struct diff_setup *setup)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        fputs(side == SIDE_BASE ? "\n- Base: " : "\n- Diff: ", stream);
        if (setup->sides[side].subject[0] != '\0') {
            markdown_code(stream, setup->sides[side].subject, TEXT_LIMIT, IN_TEXT);
            fputs(" on ", stream);
        }
        markdown_code(stream, setup->sides[side].jit, TEXT_LIMIT, IN_TEXT);
        markdown_list(stream, " with ", &setup->sides[side].options);
    }
    if (!setup->pairs_recordings)
        markdown_list(stream, "\n- Inputs: ", &setup->inputs);
    for (size_t i = 0; i < setup->warnings.count; i++) {
        fputs("\n- **Warning:** ", stream);
        markdown_code(stream, setup->warnings.items[i], COMMAND_LIMIT, IN_TEXT);
    }
    fputc('\n', stream);
}

static void write_findings(FILE *stream, const struct diff_result *result)
{
    for (size_t i = 0; i < result->setup.alerts.count; i++) {
        fputs("> **", stream);
        write_plain(stream, result->setup.alerts.items[i]);
        fputs("**\n\n", stream);
    }
    struct text_list sentences = {0};
    describe_findings(result, &sentences);
    for (size_t i = 0; i < sentences.count; i++) {
        fputs(i == 0 ? "**" : "", stream);
        write_plain(stream, sentences.items[i]);
        fputs(i == 0 ? "**\n" : "\n", stream);
    }
    text_list_free(&sentences);
}

static void write_sizes(FILE *stream, uint64_t base, uint64_t diff)
{
    fprintf(stream, " %s | %s | %s |", phrase_count(base).text, phrase_change(base, diff).text,
            phrase_percent_change(base, diff).text);
}

static void write_tiers(FILE *stream, const struct diff_result *result)
{
    if (result->all.compared > 0)
        fputs("\n| Tier | Compared | Smaller | Larger | Same size | Base bytes | Change | % |\n"
              "|---|--:|--:|--:|--:|--:|--:|--:|\n",
              stream);
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        const struct totals *totals = &result->tiers[tier];
        if (totals->compared == 0)
            continue;
        fprintf(stream, "| %s | %s | %s | %s | %s |", tier_name(tier), phrase_count(totals->compared).text,
                phrase_count(totals->smaller).text, phrase_count(totals->larger).text,
                phrase_count(totals->different - totals->smaller - totals->larger).text);
        write_sizes(stream, totals->bytes[SIDE_BASE], totals->bytes[SIDE_DIFF]);
        fputc('\n', stream);
    }
}

static void write_leaderboard(FILE *stream, const struct diff_result *result, const struct leaderboard *board)
{
    const struct leaders *ranking = &result->rankings[board->kind];
    bool sampled = result->samples.runs > 0;
    bool same_size = board->kind == RANK_SAME_SIZE;
    if (ranking->count > 0)
        fprintf(stream, "\n### %s\n\n|%s Base bytes | %s | Context | Tier | Method |\n|%s--:|%s|--:|---|---|\n",
                board->title, sampled ? " Samples |" : "", same_size ? "Changed" : "Change | %", sampled ? "--:|" : "",
                same_size ? "---" : "--:|--:");
    for (size_t i = 0; i < ranking->count && i < LEADERS_SHOWN; i++) {
        const struct difference *method = ranking->items[i];
        fputc('|', stream);
        if (sampled)
            fprintf(stream, " %s |", phrase_share(result, method->samples).text);
        if (same_size)
            fprintf(stream, " %s | %s |", phrase_count(method->bytes[SIDE_BASE]).text,
                    phrase_sections(method->sections).text);
        else
            write_sizes(stream, method->bytes[SIDE_BASE], method->bytes[SIDE_DIFF]);
        fprintf(stream, " %" PRIu64 " | %s | ", method->context, tier_name(method->tier));
        markdown_code(stream, method->name, TEXT_LIMIT, IN_TABLE);
        fputs(" |\n", stream);
    }
}

static void write_rest(FILE *stream, size_t count, size_t shown)
{
    if (count > shown)
        fprintf(stream, "\nAnd %s more, which index.html has.\n", phrase_count(count - shown).text);
}

static void write_cell(FILE *stream, const char *text)
{
    fputs("| ", stream);
    if (text[0] != '\0')
        markdown_code(stream, text, TEXT_LIMIT, IN_TABLE);
    fputc(' ', stream);
}

static void write_new_sites(FILE *stream, const struct string_table *sites)
{
    if (sites->count > 0)
        fputs("\n### New allocations, range checks and calls\n\n| Line | What | In | Methods |\n|---|---|---|--:|\n",
              stream);
    for (size_t i = 0; i < sites->count && i < LEADERS_SHOWN; i++) {
        const struct finding *finding = sites->rows[i]->value;
        json_t *site = json_loads(sites->rows[i]->text, 0, NULL);
        write_cell(stream, phrase_place(site).text);
        write_cell(stream, json_text(site, "text"));
        write_cell(stream, finding->methods[0]->name);
        fprintf(stream, "| %s |\n", phrase_count(finding->count).text);
        json_decref(site);
    }
    write_rest(stream, sites->count, LEADERS_SHOWN);
}

static void write_causes(FILE *stream, const struct string_table *causes)
{
    if (causes->count > 0)
        fputs("\n### Causes\n\n| Cause | Methods | Bytes |\n|---|--:|--:|\n", stream);
    for (size_t i = 0; i < causes->count && i < LEADERS_SHOWN; i++) {
        const struct finding *finding = causes->rows[i]->value;
        json_t *cause = json_loads(causes->rows[i]->text, 0, NULL);
        write_cell(stream, json_text(cause, "text"));
        fprintf(stream, "| %s | %+" PRId64 " |\n", phrase_count(finding->count).text, finding->change);
        json_decref(cause);
    }
    write_rest(stream, causes->count, LEADERS_SHOWN);
}

static void write_metrics(FILE *stream, const struct diff_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->metrics.count; i++) {
        const struct metric_total *total = shown_metric(result, i);
        if (total == NULL || count++ >= METRICS_SHOWN)
            continue;
        if (count == 1)
            fputs("\n| Metric | Base | Diff | Lower in | Higher in |\n|---|--:|--:|--:|--:|\n", stream);
        write_cell(stream, result->metrics.rows[i]->text);
        fprintf(stream, "| %s | %s | %s | %s |\n", phrase_metric(total->sums[SIDE_BASE]).text,
                phrase_metric(total->sums[SIDE_DIFF]).text, phrase_count(total->lower).text,
                phrase_count(total->higher).text);
    }
    write_rest(stream, count, METRICS_SHOWN);
}

static void write_unpaired(FILE *stream, const struct text_list *names, enum side side)
{
    markdown_list(stream, side == SIDE_BASE ? "\n### Only in base\n\n" : "\n### Only in diff\n\n", names);
    fputs(names->count > 0 ? "\n" : "", stream);
}

static void write_misses(FILE *stream, const struct problems *misses, enum side side)
{
    if (misses->causes.count > 0)
        fprintf(stream, "\n### Missing answers in %s\n\n| Contexts | Query | First context |\n|--:|---|--:|\n",
                side_name(side));
    for (size_t i = 0; i < misses->causes.count && i < LEADERS_SHOWN; i++) {
        fprintf(stream, "| %s | ", phrase_count(problem_at(misses, i)->count).text);
        markdown_code(stream, problem_at(misses, i)->cause, TEXT_LIMIT, IN_TABLE);
        fprintf(stream, " | %" PRIu64 " |\n", problem_at(misses, i)->context);
    }
    write_rest(stream, misses->causes.count, LEADERS_SHOWN);
}

static void write_failures(FILE *stream, const struct diff_result *result, enum side side)
{
    const struct problems *failures = &result->failures[side];
    if (failures->causes.count > 0)
        fprintf(stream, "\n### Failures in %s\n\n", side_name(side));
    for (size_t i = 0; i < failures->causes.count && i < FAILURES_SHOWN; i++) {
        const struct problem *group = problem_at(failures, i);
        struct buffer command = {0};
        buffer_printf(&command, "%s -c %" PRIu64, result->setup.sides[side].replay_command, group->context);
        fprintf(stream, "- %s: ", phrase_counted(group->count, "context").text);
        markdown_code(stream, group->cause, COMMAND_LIMIT, IN_TEXT);
        fputs("\n  - The first: ", stream);
        markdown_code(stream, group->name, TEXT_LIMIT, IN_TEXT);
        if (result->setup.sides[side].replay_command[0] != '\0') {
            fputs("\n  - ", stream);
            markdown_code(stream, buffer_text(&command), COMMAND_LIMIT, IN_TEXT);
        }
        fputc('\n', stream);
        buffer_free(&command);
    }
    write_rest(stream, failures->causes.count, FAILURES_SHOWN);
}

void report_write_markdown(FILE *stream, const struct diff_result *result, const char *folder)
{
    fputs(result->setup.pairs_recordings ? "## Code diffs\n\n" : "## JIT diffs\n\n", stream);
    write_findings(stream, result);
    write_setup(stream, &result->setup);
    write_leaderboard(stream, result, &leaderboards[0]);
    write_new_sites(stream, &result->new_sites);
    if (result->setup.pairs_recordings)
        write_causes(stream, &result->causes);
    write_tiers(stream, result);
    write_metrics(stream, result);
    for (size_t i = 1; i < LEADERBOARD_COUNT; i++)
        write_leaderboard(stream, result, &leaderboards[i]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        write_unpaired(stream, &result->only[side], side);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        write_misses(stream, &result->misses[side], side);
    if (result->missed > 0)
        fprintf(stream, "\n%s\n", advice_on_misses(&result->setup));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        write_failures(stream, result, side);
    markdown_examples(stream, result, folder);
    fprintf(stream, "\n%s\n", describe_scope(&result->setup));
}
