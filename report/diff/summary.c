// The summary of asmdiffs and diff, which is short enough for a screen or a pull request.
#include <inttypes.h>

#include "report/diff/calls.h"
#include "report/diff/pairing.h"
#include "report/diff/verdict.h"
#include "report/files.h"
#include "report/words.h"

enum {
    ROWS_ON_TERMINAL = 5,
    ROWS_SHOWN = 10,
    FAILURES_SHOWN = 5,
    METRICS_SHOWN = 30,
    EXAMPLES_OF_EACH_KIND = 2,
    EXAMPLE_LIMIT = 2400,
};

static size_t rows_shown(const struct document *document)
{
    return document->is_for_terminal ? ROWS_ON_TERMINAL : ROWS_SHOWN;
}

static void add_rest(struct document *document, size_t count, size_t shown)
{
    if (count > shown)
        document_add(document, document->is_for_terminal ? BLOCK_SUBITEM : BLOCK_PARAGRAPH,
                     "And %s more, which %s has.", phrase_count(count - shown).text,
                     document->is_for_terminal ? "--json" : "index.html");
}

static void extend_with_list(struct document *document, const char *opening, const struct text_list *list)
{
    for (size_t i = 0; i < list->count && i < ROWS_SHOWN; i++)
        document_extend(document, "%s" NAME, i == 0 ? opening : ", ", list->items[i]);
    if (list->count > ROWS_SHOWN)
        document_extend(document, " and %u more", list->count - ROWS_SHOWN);
}

static void add_sides(struct document *document, const struct setup *setup)
{
    for (const struct side_setup *side = setup->sides; side < setup->sides + SIDE_COUNT; side++) {
        document_add(document, BLOCK_ITEM, side == setup->sides ? "Base: " : "Diff: ");
        if (side->subject[0] != '\0')
            document_extend(document, NAME "%s", side->subject, side->jit[0] != '\0' ? " on " : "");
        if (side->jit[0] != '\0')
            document_extend(document, NAME, side->jit);
        extend_with_list(document, " with ", &side->options);
        if (document->is_for_terminal && side->subject[0] == '\0')
            document_extend(document, " (%s)%s%s", side->path, side->reason[0] != '\0' ? ", " : "", side->reason);
    }
}

// On a terminal the inputs were just typed, and the warnings are messages.
static void add_setup(struct document *document, const struct setup *setup)
{
    add_sides(document, setup);
    if (setup->kind == RUN_ASMDIFFS) {
        document_add(document, BLOCK_ITEM, "Inputs:");
        extend_with_list(document, " ", &setup->inputs);
    }
    LIST_EACH (warning, setup->warnings)
        document_add(document, BLOCK_ITEM, "Warning: " CODE, *warning);
}

static void add_verdict(struct document *document, const struct result *result)
{
    struct verdict verdict = verdict_of(result, true);
    document_add(document, BLOCK_HEADLINE, "%s", buffer_text(&verdict.headline));
    LIST_EACH (remark, verdict.remarks)
        document_add(document, BLOCK_LINE, "%s", *remark);
    verdict_free(&verdict);
}

static void extend_with_change(struct document *document, uint64_t base, uint64_t diff)
{
    document_extend(document, "%s\t%s\t%s", phrase_count(base).text, phrase_change(base, diff).text,
                    phrase_percent_change(base, diff).text);
}

static void add_tiers(struct document *document, const struct result *result)
{
    if (result->all.compared > 0)
        document_add(document, BLOCK_COLUMNS,
                     "Tier\t>Compared\t>Smaller\t>Larger\t>Same size\t>Base bytes\t>Change\t>%%");
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        const struct totals *totals = &result->tiers[tier];
        if (totals->compared == 0)
            continue;
        document_add(document, BLOCK_ROW, "%s\t%s\t%s\t%s\t%s\t", tier_name(tier), phrase_count(totals->compared).text,
                     phrase_count(totals->smaller).text, phrase_count(totals->larger).text,
                     phrase_count(totals->different - totals->smaller - totals->larger).text);
        extend_with_change(document, totals->bytes[SIDE_BASE], totals->bytes[SIDE_DIFF]);
    }
}

static void extend_with_sites(struct document *document, const char *label, const struct change_list *sites)
{
    uint64_t counts[CHANGE_KIND_COUNT] = {0};
    if (changes_count(sites, counts) == 0 || !document->is_for_terminal)
        return;
    char *words = words_for_sites(counts);
    document_extend(document, "; %s: %s", label, words);
    free(words);
}

static void add_ranking(struct document *document, const struct result *result, enum ranking_kind kind,
                        const char *title)
{
    const struct differences *ranking = &result->rankings[kind];
    bool is_sampled = result->samples.runs > 0;
    bool has_sides = result_has_side_totals(result) && kind == RANK_HOTTEST;
    if (ranking->count == 0)
        return;
    document_add(document, BLOCK_HEADING, "%s", title);
    document_add(document, BLOCK_COLUMNS, "%s%s>Base bytes\t%s\t>Context\tTier\tMethod", is_sampled ? ">Samples\t" : "",
                 has_sides ? "With callees, base to diff\t" : "", kind == RANK_SAME_SIZE ? "Changed" : ">Change\t>%");
    for (size_t i = 0; i < ranking->count && i < rows_shown(document); i++) {
        const struct difference *method = ranking->items[i];
        document_add(document, BLOCK_ROW, "%s%s",
                     is_sampled ? phrase_share(method->samples, result->samples.totals.samples).text : "",
                     is_sampled ? "\t" : "");
        if (has_sides)
            document_extend(document, "%s\t",
                            phrase_samples_change(result, method->side_samples[SIDE_BASE].total,
                                                  method->side_samples[SIDE_DIFF].total)
                                .text);
        if (kind == RANK_SAME_SIZE)
            document_extend(document, "%s\t%s", phrase_count(method->bytes[SIDE_BASE]).text,
                            phrase_sections(method->sections).text);
        else
            extend_with_change(document, method->bytes[SIDE_BASE], method->bytes[SIDE_DIFF]);
        document_extend(document, "\t%" PRIu64 "\t%s\t" NAME, method->context, tier_name(method->tier), method->name);
        extend_with_sites(document, "new", &method->changes.sites[SIDE_DIFF]);
        extend_with_sites(document, "gone", &method->changes.sites[SIDE_BASE]);
        const struct text_list *helpers = method->changes.helpers;
        if (helpers[SIDE_BASE].count > 0 && helpers[SIDE_DIFF].count > 0) {
            extend_with_list(document, "; calls ", &helpers[SIDE_DIFF]);
            extend_with_list(document, " in place of ", &helpers[SIDE_BASE]);
        }
    }
}

// Two long texts do not fit side by side on a terminal.
static void add_new_sites(struct document *document, const struct findings *sites)
{
    if (sites->count > 0)
        document_add(document, BLOCK_HEADING, "New sites");
    if (sites->count > 0 && !document->is_for_terminal)
        document_add(document, BLOCK_COLUMNS, "Line\tWhat\tIn\t>Methods");
    for (uint32_t i = 0; i < sites->count && i < ROWS_SHOWN; i++) {
        const struct finding *each = &sites->items[i];
        const struct difference *first = each->methods.items[0];
        struct phrase place = phrase_place(each->site->file, each->site->line);
        const char *rarity = words_for_rarity(each->site->how_often);
        if (document->is_for_terminal) {
            document_add(document, BLOCK_ITEM, "  %s%s%s%s", place.text, place.text[0] != '\0' ? ": " : "",
                         each->site->text, rarity);
            document_add(document, BLOCK_SUBITEM, "  in #%" PRIu64 " " NAME "%s", first->context, first->name,
                         phrase_others(each->methods.count).text);
        } else {
            document_add(document, BLOCK_ROW, NAME "\t" NAME "%s\t", place.text, each->site->text, rarity);
            if (each->site->method[0] != '\0' && strcmp(each->site->method, first->name) != 0)
                document_extend(document, NAME ", inlined into ", each->site->method);
            document_extend(document, NAME "\t%s", first->name, phrase_count(each->methods.count).text);
        }
    }
    add_rest(document, sites->count, ROWS_SHOWN);
}

static void add_causes(struct document *document, const struct findings *causes)
{
    if (causes->count == 0)
        return;
    document_add(document, BLOCK_HEADING, "Causes");
    document_add(document, BLOCK_COLUMNS, "Cause\t>Methods\t>Bytes");
    for (size_t i = 0; i < causes->count && i < rows_shown(document); i++) {
        const struct finding *finding = &causes->items[i];
        char *text = cause_text(finding->cause, true);
        document_add(document, BLOCK_ROW, NAME "\t%s\t%+" PRId64, text, phrase_count(finding->methods.count).text,
                     finding->change);
        free(text);
    }
    add_rest(document, causes->count, rows_shown(document));
}

static void add_metrics(struct document *document, const struct result *result)
{
    size_t limit = document->is_for_terminal ? SIZE_MAX : METRICS_SHOWN;
    size_t count = 0;
    for (size_t i = 0; i < result->metrics.count; i++) {
        const struct metric_total *total = shown_metric(result, i);
        if (total == NULL || count++ >= limit)
            continue;
        if (count == 1)
            document_add(document, BLOCK_COLUMNS, "Metric\t>Base\t>Diff\t>Lower in\t>Higher in");
        document_add(document, BLOCK_ROW, NAME "\t%s\t%s\t%s\t%s", result->metrics.rows[i]->text,
                     phrase_metric(total->sums[SIDE_BASE]).text, phrase_metric(total->sums[SIDE_DIFF]).text,
                     phrase_count(total->lower).text, phrase_count(total->higher).text);
    }
    add_rest(document, count, limit);
}

static void add_unpaired(struct document *document, const struct text_list *names, enum side side)
{
    if (names->count == 0)
        return;
    document_add(document, BLOCK_HEADING, "Only in %s", side_name(side));
    if (!document->is_for_terminal) {
        document_add(document, BLOCK_PARAGRAPH, "%s", "");
        extend_with_list(document, "", names);
        return;
    }
    for (size_t i = 0; i < names->count && i < ROWS_ON_TERMINAL; i++)
        document_add(document, BLOCK_ITEM, "  " NAME, names->items[i]);
    add_rest(document, names->count, ROWS_ON_TERMINAL);
}

static void add_misses(struct document *document, const struct problems *misses, enum side side)
{
    if (misses->causes.count == 0)
        return;
    document_add(document, BLOCK_HEADING, "Missing answers in %s", side_name(side));
    document_add(document, BLOCK_COLUMNS, ">Contexts\tQuery\t>First context\tMethod");
    for (size_t i = 0; i < misses->causes.count && i < rows_shown(document); i++) {
        const struct problem *group = problem_at(misses, i);
        document_add(document, BLOCK_ROW, "%s\t" NAME "\t%" PRIu64 "\t" NAME, phrase_count(group->count).text,
                     group->cause, group->examples->context, group->examples->name);
    }
    add_rest(document, misses->causes.count, rows_shown(document));
}

static void add_failures(struct document *document, const struct result *result, enum side side)
{
    const struct problems *failures = &result->failures[side];
    const char *command = result->setup.sides[side].replay_command;
    if (failures->causes.count > 0)
        document_add(document, BLOCK_HEADING, "Failures in %s", side_name(side));
    for (size_t i = 0; i < failures->causes.count && i < FAILURES_SHOWN; i++) {
        const struct problem *group = problem_at(failures, i);
        const struct problem_example *first = group->examples;
        document_add(document, BLOCK_ITEM, "%s: " CODE, phrase_counted(group->count, "context").text, group->cause);
        document_add(document, BLOCK_SUBITEM, "The first is context %" PRIu64 ": " NAME, first->context, first->name);
        if (command[0] != '\0')
            document_add(document, BLOCK_SUBITEM, CODE_MARK "%s -c %" PRIu64 END_MARK, command, first->context);
    }
    add_rest(document, failures->causes.count, FAILURES_SHOWN);
}

static void add_example(struct document *document, const struct difference *method, struct buffer *hunks)
{
    bool is_cut = hunks->size > EXAMPLE_LIMIT;
    if (is_cut) {
        const uint8_t *line_end = memrchr(hunks->bytes, '\n', EXAMPLE_LIMIT);
        hunks->size = line_end != NULL ? (size_t)(line_end + 1 - hunks->bytes) : 0;
    }
    uint32_t base = method->bytes[SIDE_BASE];
    uint32_t diff = method->bytes[SIDE_DIFF];
    document_add(document, BLOCK_FOLD, "Context %" PRIu64 ": %s bytes (%s)", method->context,
                 phrase_change(base, diff).text, phrase_percent_change(base, diff).text);
    document_add(document, BLOCK_PARAGRAPH, NAME, method->name);
    document_add(document, BLOCK_DIFF, "%s%s", buffer_text(hunks), is_cut ? "...\n" : "");
}

static void add_examples(struct document *document, const struct result *result, const char *folder)
{
    static const enum ranking_kind kinds[] = {RANK_HOTTEST, RANK_MOST_NEW_SITES, RANK_MOST_PERCENT_SAVED,
                                              RANK_MOST_PERCENT_ADDED, RANK_SAME_SIZE};
    const struct difference *shown[COUNT_OF(kinds) * EXAMPLES_OF_EACH_KIND];
    size_t shown_count = 0;
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const struct differences *ranking = &result->rankings[kinds[i / EXAMPLES_OF_EACH_KIND]];
        if (i % EXAMPLES_OF_EACH_KIND >= ranking->count)
            continue;
        const struct difference *method = ranking->items[i % EXAMPLES_OF_EACH_KIND];
        bool wanted = difference_is_listed(method);
        for (size_t j = 0; j < shown_count; j++)
            wanted &= shown[j] != method;
        struct buffer hunks = {0};
        if (wanted)
            listings_diff(folder, method->context, &hunks);
        if (hunks.size > 0 && shown_count == 0)
            document_add(document, BLOCK_HEADING, "Examples");
        if (hunks.size > 0)
            add_example(document, shown[shown_count++] = method, &hunks);
        buffer_free(&hunks);
    }
}

static void add_advice_on_listings(struct document *document, const struct result *result, const char *folder)
{
    size_t listed = 0;
    LIST_EACH (method, result->differences)
        listed += difference_is_listed(*method);
    if (folder == NULL && result->differences.count > 0)
        document_add(document, BLOCK_LINE, "Add -o DIR for a report with listings.");
    else if (listed < result->differences.count)
        document_add(document, BLOCK_LINE, "%s of the %s have listings; --listings N makes more.",
                     phrase_count(listed).text, phrase_counted(result->differences.count, "difference").text);
}

void summarize_diffs(struct document *document, const struct result *result, const char *folder)
{
    document_add(document, BLOCK_TITLE, result->setup.kind == RUN_DIFF ? "Code diffs" : "JIT diffs");
    LIST_EACH (alert, result->setup.alerts)
        document_add(document, BLOCK_ALERT, "%s", *alert);
    if (document->is_for_terminal)
        add_sides(document, &result->setup);
    add_verdict(document, result);
    if (!document->is_for_terminal)
        add_setup(document, &result->setup);
    summarize_not_compiled(document, result, ROWS_SHOWN);
    add_ranking(document, result, RANK_HOTTEST, "Hottest changed methods");
    add_new_sites(document, &result->new_sites);
    summarize_allowed(document, result);
    summarize_unfollowed(document, result, rows_shown(document));
    summarize_added(document, result, rows_shown(document));
    if (result->setup.kind == RUN_DIFF)
        add_causes(document, &result->causes);
    add_tiers(document, result);
    add_metrics(document, result);
    add_ranking(document, result, RANK_MOST_BYTES_ADDED, "Larger by the most bytes");
    add_ranking(document, result, RANK_MOST_BYTES_SAVED, "Smaller by the most bytes");
    add_ranking(document, result, RANK_SAME_SIZE, "Changed at the same size");
    add_ranking(document, result, RANK_PROFILE_ONLY, "Changed by the profile or the state of classes alone");
    summarize_renames(document, result, rows_shown(document));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_unpaired(document, &result->only[side], side);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_misses(document, &result->misses[side], side);
    if (result->missed > 0)
        document_add(document, BLOCK_PARAGRAPH, "%s", advice_on_misses(&result->setup));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_failures(document, result, side);
    if (!document->is_for_terminal)
        add_examples(document, result, folder);
    document_add(document, BLOCK_PARAGRAPH, "%s", describe_scope(&result->setup));
    if (document->is_for_terminal)
        add_advice_on_listings(document, result, folder);
}
