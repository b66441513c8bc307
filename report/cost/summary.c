// The summary of tpdiff.
#include <inttypes.h>

#include "replay/run/replayer.h"
#include "report/files.h"
#include "report/words.h"

enum {
    // The replayer's own share of a compile varies by about this much, with the state of its memory.
    NOISE = 200
};

struct cost_row {
    char *name;
    uint64_t number; // of methods, or of the context
    uint64_t counts[SIDE_COUNT];
};

struct cost_rows {
    LIST_OF(struct cost_row);
};

static uint64_t distance(const uint64_t counts[SIDE_COUNT])
{
    return counts[SIDE_DIFF] > counts[SIDE_BASE] ? counts[SIDE_DIFF] - counts[SIDE_BASE]
                                                 : counts[SIDE_BASE] - counts[SIDE_DIFF];
}

static int largest_first(const void *left_row, const void *right_row)
{
    const struct cost_row *left = left_row;
    const struct cost_row *right = right_row;
    int order = ORDER(distance(right->counts), distance(left->counts));
    return order != 0 ? order : strcmp(left->name, right->name);
}

// `numbers` is the heading of the rows' numbers, or NULL. It frees the rows.
static void add_table(struct document *document, const char *title, const char *numbers, const char *names,
                      struct cost_rows *rows, uint32_t limit)
{
    if (rows->count > 0) {
        document_add(document, BLOCK_HEADING, "%s", title);
        document_add(document, BLOCK_COLUMNS, ">Base\t>Diff\t>Change\t>%%%s%s\t%s", numbers != NULL ? "\t>" : "",
                     numbers != NULL ? numbers : "", names);
    }
    LIST_SORT(*rows, largest_first);
    for (uint32_t i = 0; i < rows->count && i < limit; i++) {
        const struct cost_row *row = &rows->items[i];
        uint64_t base = row->counts[SIDE_BASE];
        uint64_t diff = row->counts[SIDE_DIFF];
        document_add(document, BLOCK_ROW, "%s\t%s\t%s\t%s\t", phrase_count(base).text, phrase_count(diff).text,
                     phrase_change(base, diff).text, phrase_percent_change(base, diff).text);
        if (numbers != NULL)
            document_extend(document, "%" PRIu64 "\t", row->number);
        document_extend(document, CODE, row->name);
    }
    LIST_EACH (row, *rows)
        free(row->name);
    LIST_FREE(*rows);
}

struct changed_methods {
    uint64_t noise;
    struct cost_rows added;
    struct cost_rows saved;
};

static void note_method(void *state, const struct comparison *method)
{
    struct changed_methods *methods = state;
    struct cost_row row = {.number = method->context};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        row.counts[side] = metric_count(method->sides[side].metrics, METRIC_INSTRUCTIONS);
    if (distance(row.counts) <= methods->noise)
        return;
    row.name = must_format("%s (%s)", method->name, tier_name(method->tier));
    struct cost_rows *rows = row.counts[SIDE_DIFF] > row.counts[SIDE_BASE] ? &methods->added : &methods->saved;
    LIST_ADD(*rows) = row;
}

static void add_tables(struct document *document, const struct result *result, uint64_t noise, uint32_t limit)
{
    struct cost_rows rows = {0};
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        const struct totals *totals = &result->tiers[tier];
        if (totals->compared > 0)
            LIST_ADD(rows) = (struct cost_row){must_duplicate(tier_name(tier)),
                                               totals->compared,
                                               {totals->instructions[SIDE_BASE], totals->instructions[SIDE_DIFF]}};
    }
    add_table(document, "By tier", "Methods", "Tier", &rows, TIER_COUNT);
    struct changed_methods methods = {.noise = noise};
    struct error error;
    if (!result_each_detail(result, note_method, &methods, &error))
        document_add(document, BLOCK_ALERT, "Methods are left out below: %s.", error.text);
    add_table(document, "Most added", "Context", "Method", &methods.added, limit);
    add_table(document, "Most saved", "Context", "Method", &methods.saved, limit);
    for (size_t i = 0; i < result->phases.count; i++) {
        const uint64_t *cycles = result->phases.rows[i]->value;
        LIST_ADD(rows) =
            (struct cost_row){must_duplicate(result->phases.rows[i]->text), 0, {cycles[SIDE_BASE], cycles[SIDE_DIFF]}};
    }
    add_table(document, "Phases that changed most: timings in cycles, which vary from run to run", NULL, "Phase", &rows,
              limit);
}

// Their order counts, since the last value wins.
static bool have_same_options(const struct side_setup *base, const struct side_setup *diff)
{
    bool same = base->options.count == diff->options.count;
    for (size_t i = 0; same && i < base->options.count; i++)
        same = strcmp(base->options.items[i], diff->options.items[i]) == 0;
    return same;
}

static void add_gaps(struct document *document, const struct result *result)
{
    const struct setup *setup = &result->setup;
    if (result_contexts(result) > result->all.compared)
        document_add(document, BLOCK_LINE,
                     "The totals leave out %" PRIu64 " failed, %" PRIu64 " missing and %" PRIu64 " damaged.",
                     result->failed, result->missed, result->damaged);
    for (size_t i = 0; i < result->left_out.count; i++)
        document_add(document, BLOCK_LINE, "Left out, as a JIT does not fit them: %s of %s.",
                     phrase_counted(result->left_out.rows[i]->count, "context").text, result->left_out.rows[i]->text);
    if (setup->shard_count > 1)
        document_add(document, BLOCK_LINE, ONLY_A_SHARD, setup->shard, setup->shard_count);
    if (!setup->jits_differ && have_same_options(&setup->sides[SIDE_BASE], &setup->sides[SIDE_DIFF]))
        document_add(document, BLOCK_LINE, "Both sides are the same JIT with the same options.");
}

void summarize_costs(struct document *document, const struct result *result, uint32_t row_limit)
{
    const struct setup *setup = &result->setup;
    const uint64_t *counts = result->all.instructions;
    bool counts_faults = strcmp(setup->counter, "page-faults") == 0;
    document_add(document, BLOCK_TITLE, "Cost of compiling");
    if (document->is_for_terminal)
        summarize_problems(document, result);
    LIST_EACH (alert, setup->alerts)
        document_add(document, BLOCK_ALERT, "%s", *alert);
    if (result->all.compared == 0)
        document_add(document, BLOCK_HEADLINE, "Nothing was counted: no context compiled on both sides.");
    else
        document_add(document, BLOCK_HEADLINE, "Compiling %s goes from %s to %s %s (%s)%s.",
                     phrase_counted(result->all.compared, "method").text, phrase_count(counts[SIDE_BASE]).text,
                     phrase_count(counts[SIDE_DIFF]).text, counts_faults ? "page faults" : "instructions",
                     phrase_percent_change(counts[SIDE_BASE], counts[SIDE_DIFF]).text,
                     setup->alerts.count > 0 ? ", between JITs that were not built alike" : "");
    add_gaps(document, result);
    for (const struct side_setup *side = setup->sides; side < setup->sides + SIDE_COUNT; side++) {
        document_add(document, BLOCK_ITEM, "%s: " CODE, side == setup->sides ? "Base" : "Diff", side->jit);
        LIST_EACH (option, side->options)
            document_extend(document, "%s" CODE, option == side->options.items ? ", with " : " ", *option);
    }
    document_add(document, BLOCK_ITEM, "Counted by: %s",
                 counts_faults                             ? "the kernel, in page faults and not in instructions"
                 : strcmp(setup->counter, "valgrind") == 0 ? "valgrind"
                                                           : "hardware counters");
    add_tables(document, result, counts_faults ? 0 : NOISE, row_limit);
}
