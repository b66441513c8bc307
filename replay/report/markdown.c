// summary.md, which is short enough to paste into a pull request.
#include <inttypes.h>

#include "replay/report/report.h"
#include "replay/report/words.h"

// GitHub takes a comment of at most 65,536 characters.
enum {
    LEADERS_SHOWN = 10,
    TEXT_LIMIT = 240,
    COMMAND_LIMIT = 1000,
    FAILURES_SHOWN = 5,
    EXAMPLES_OF_EACH_KIND = 2,
    EXAMPLE_LIMIT = 3500,
};

enum place {
    IN_TEXT,
    IN_TABLE,
};

// More backticks than `text` has in a row, and at least `least`.
static void write_fence(FILE *stream, const char *text, size_t least)
{
    while ((text = strchr(text, '`')) != NULL) {
        size_t run = strspn(text, "`");
        least = run >= least ? run + 1 : least;
        text += run;
    }
    while (least-- > 0)
        fputc('`', stream);
}

// Nothing is markup inside a code span, but for a bar in a table.
static void write_code(FILE *stream, const char *text, size_t limit, enum place place)
{
    size_t length = strnlen(text, limit);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    const char *padding = text[0] == '\0' || strchr(text, '`') != NULL ? " " : "";
    write_fence(stream, text, 1);
    fputs(padding, stream);
    for (size_t i = 0; i < length; i++) {
        if (place == IN_TABLE && text[i] == '|')
            fputs("\\|", stream);
        else if (place == IN_TABLE && text[i] == '\\' && text[i + 1] == '|')
            fputs("\\x5c", stream);
        else
            fputc(text[i], stream);
    }
    fprintf(stream, "%s%s", text[length] != '\0' ? "..." : "", padding);
    write_fence(stream, text, 1);
}

static void write_list(FILE *stream, const char *opening, const struct text_list *list)
{
    for (size_t i = 0; i < list->count && i < LEADERS_SHOWN; i++) {
        fputs(i == 0 ? opening : ", ", stream);
        write_code(stream, list->items[i], TEXT_LIMIT, IN_TEXT);
    }
    if (list->count > LEADERS_SHOWN)
        fprintf(stream, " and %zu more", list->count - LEADERS_SHOWN);
}

static void write_setup(FILE *stream, const struct diff_setup *setup)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        fputs(side == SIDE_BASE ? "\n- Base: " : "\n- Diff: ", stream);
        write_code(stream, setup->sides[side].jit, TEXT_LIMIT, IN_TEXT);
        write_list(stream, " with ", &setup->sides[side].options);
    }
    write_list(stream, "\n- Inputs: ", &setup->inputs);
    for (size_t i = 0; i < setup->warnings.count; i++) {
        fputs("\n- **Warning:** ", stream);
        write_code(stream, setup->warnings.items[i], COMMAND_LIMIT, IN_TEXT);
    }
    fputc('\n', stream);
}

static void write_findings(FILE *stream, const struct diff_result *result)
{
    struct text_list sentences = {0};
    describe_findings(result, &sentences);
    fprintf(stream, "**%s**\n", sentences.items[0]);
    for (size_t i = 1; i < sentences.count; i++)
        fprintf(stream, "%s\n", sentences.items[i]);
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
            fprintf(stream, " %.1f%% |", diff_result_sample_share(result, method->samples));
        if (same_size)
            fprintf(stream, " %s | %s |", phrase_count(method->bytes[SIDE_BASE]).text,
                    phrase_sections(method->sections).text);
        else
            write_sizes(stream, method->bytes[SIDE_BASE], method->bytes[SIDE_DIFF]);
        fprintf(stream, " %" PRIu64 " | %s | ", method->context, tier_name(method->tier));
        write_code(stream, method->name, TEXT_LIMIT, IN_TABLE);
        fputs(" |\n", stream);
    }
}

static void write_rest(FILE *stream, const struct problems *problems, size_t shown)
{
    if (problems->causes.count > shown)
        fprintf(stream, "\nAnd %zu more, which index.html has.\n", problems->causes.count - shown);
}

static void write_misses(FILE *stream, const struct problems *misses, enum side side)
{
    if (misses->causes.count > 0)
        fprintf(stream, "\n### Missing answers in %s\n\n| Contexts | Query | First context |\n|--:|---|--:|\n",
                side_name(side));
    for (size_t i = 0; i < misses->causes.count && i < LEADERS_SHOWN; i++) {
        fprintf(stream, "| %s | ", phrase_count(problem_at(misses, i)->count).text);
        write_code(stream, problem_at(misses, i)->cause, TEXT_LIMIT, IN_TABLE);
        fprintf(stream, " | %" PRIu64 " |\n", problem_at(misses, i)->context);
    }
    write_rest(stream, misses, LEADERS_SHOWN);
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
        write_code(stream, group->cause, COMMAND_LIMIT, IN_TEXT);
        fputs("\n  - The first: ", stream);
        write_code(stream, group->name, TEXT_LIMIT, IN_TEXT);
        fputs("\n  - ", stream);
        write_code(stream, buffer_text(&command), COMMAND_LIMIT, IN_TEXT);
        fputc('\n', stream);
        buffer_free(&command);
    }
    write_rest(stream, failures, FAILURES_SHOWN);
}

static void write_example(FILE *stream, const struct difference *method, struct buffer *hunks)
{
    bool cut = hunks->size > EXAMPLE_LIMIT;
    if (cut) {
        const uint8_t *line_end = memrchr(hunks->bytes, '\n', EXAMPLE_LIMIT);
        hunks->size = line_end != NULL ? (size_t)(line_end + 1 - hunks->bytes) : 0;
    }
    const char *text = buffer_text(hunks);
    uint32_t base = method->bytes[SIDE_BASE];
    uint32_t diff = method->bytes[SIDE_DIFF];
    fprintf(stream, "\n<details><summary>Context %" PRIu64 ": %s bytes (%s)</summary>\n\n", method->context,
            phrase_change(base, diff).text, phrase_percent_change(base, diff).text);
    write_code(stream, method->name, TEXT_LIMIT, IN_TEXT);
    fputs("\n\n", stream);
    write_fence(stream, text, 3);
    fprintf(stream, "diff\n%s%s", text, cut ? "...\n" : "");
    write_fence(stream, text, 3);
    fputs("\n\n</details>\n", stream);
}

static void write_examples(FILE *stream, const struct diff_result *result, const char *folder)
{
    static const enum ranking_kind kinds[] = {RANK_HOTTEST, RANK_MOST_PERCENT_SAVED, RANK_MOST_PERCENT_ADDED,
                                              RANK_SAME_SIZE};
    const struct difference *shown[COUNT_OF(kinds) * EXAMPLES_OF_EACH_KIND];
    size_t shown_count = 0;
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const struct leaders *ranking = &result->rankings[kinds[i / EXAMPLES_OF_EACH_KIND]];
        if (i % EXAMPLES_OF_EACH_KIND >= ranking->count)
            continue;
        const struct difference *method = ranking->items[i % EXAMPLES_OF_EACH_KIND];
        bool wanted = difference_is_listed(method);
        for (size_t j = 0; j < shown_count; j++)
            wanted &= shown[j] != method;
        struct buffer hunks = {0};
        if (wanted)
            listings_diff(folder, method->context, &hunks);
        if (hunks.size > 0) {
            fputs(shown_count == 0 ? "\n### Examples\n" : "", stream);
            write_example(stream, method, &hunks);
            shown[shown_count++] = method;
        }
        buffer_free(&hunks);
    }
}

void report_write_markdown(FILE *stream, const struct diff_result *result, const char *folder)
{
    fputs("## JIT diffs\n\n", stream);
    write_findings(stream, result);
    write_setup(stream, &result->setup);
    write_tiers(stream, result);
    for (size_t i = 0; i < LEADERBOARD_COUNT; i++)
        write_leaderboard(stream, result, &leaderboards[i]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        write_misses(stream, &result->misses[side], side);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        write_failures(stream, result, side);
    write_examples(stream, result, folder);
    fputs("\n" ONLY_THE_JIT_CHANGED "\n", stream);
}
