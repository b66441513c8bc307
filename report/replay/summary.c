// What became of the contexts of a replay.
#include <inttypes.h>

#include "report/files.h"

enum {
    GROUPS_SHOWN = 10,
};

struct problem_kind {
    const char *label;
    const char *opening;   // of a cause
    size_t contexts_shown; // of each group
    size_t commands_shown;
};

static void add_problems(struct document *document, const struct setup *setup, const struct problems *problems,
                         enum side side, const struct problem_kind *kind)
{
    bool has_sides = setup->kind != RUN_REPLAY;
    for (size_t i = 0; i < problems->causes.count && i < GROUPS_SHOWN; i++) {
        const struct problem *group = problem_at(problems, i);
        document_add(document, i == 0 ? BLOCK_PARAGRAPH : BLOCK_LINE, "%s (%" PRIu64 "): %s%s", kind->label,
                     group->count, kind->opening, group->cause);
        for (size_t shown = 0; shown < group->count && shown < kind->contexts_shown; shown++) {
            const struct problem_example *example = &group->examples[shown];
            document_add(document, BLOCK_LINE, "  context %" PRIu64 ": %s (%s)%s%s", example->context, example->name,
                         tier_name(example->tier), has_sides ? " in the " : "", has_sides ? side_name(side) : "");
            if (example->message[0] != '\0' && strcmp(example->message, group->cause) != 0)
                document_add(document, BLOCK_SUBITEM, "%s", example->message);
            if (shown < kind->commands_shown)
                document_add(document, BLOCK_SUBITEM, "%s -c %" PRIu64, setup->sides[side].replay_command,
                             example->context);
        }
        if (group->count > kind->contexts_shown)
            document_add(document, BLOCK_LINE, "  and %" PRIu64 " more; --json lists them all",
                         group->count - kind->contexts_shown);
    }
    if (problems->causes.count > GROUPS_SHOWN)
        document_add(document, BLOCK_LINE, "%s: %zu more causes; --json lists them all", kind->label,
                     problems->causes.count - GROUPS_SHOWN);
}

// The gravest is last, where it stays on the screen.
void summarize_problems(struct document *document, const struct result *result)
{
    static const struct problem_kind miss = {"MISSING", "no recorded answer to ", 3, 1};
    static const struct problem_kind mismatch = {"MISMATCHED", "differs from the recording in ", 3, 1};
    static const struct problem_kind failure = {"FAILED", "", PROBLEM_EXAMPLE_LIMIT, PROBLEM_EXAMPLE_LIMIT};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_problems(document, &result->setup, &result->misses[side], side, &miss);
    add_problems(document, &result->setup, &result->mismatches, SIDE_BASE, &mismatch);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_problems(document, &result->setup, &result->failures[side], side, &failure);
}

static void add_costliest(struct document *document, const struct result *result)
{
    if (result->costliest.count == 0)
        return;
    document_add(document, BLOCK_HEADING, "Costliest compiles (timings, which vary from run to run):");
    document_add(document, BLOCK_COLUMNS, ">CPU ms\t>Memory KiB\t>IL bytes\t>Code bytes\t>Context\tMethod");
    LIST_EACH (cost, result->costliest)
        document_add(document, BLOCK_ROW, "%.3f\t%" PRIu64 "\t%" PRIu32 "\t%" PRIu32 "\t%" PRIu64 "\t%s (%s)",
                     (double)cost->cpu_microseconds / 1000, cost->memory_bytes >> 10, cost->il_size, cost->code_size,
                     cost->context, cost->name, tier_name(cost->tier));
}

void summarize_replay(struct document *document, const struct result *result)
{
    add_costliest(document, result);
    summarize_problems(document, result);
    if (result->failed > 0)
        document_add(document, BLOCK_PARAGRAPH,
                     "To debug a failure, add -j 0 to its command and run that under gdb --args.");
    if (result->mismatched_from_other_builds > 0)
        document_add(document, BLOCK_PARAGRAPH,
                     "Another build of the JIT recorded %" PRIu64
                     " of the mismatched contexts; 'jitrr mcs info' names it.",
                     result->mismatched_from_other_builds);
    for (size_t i = 0; i < result->left_out.count; i++)
        document_add(document, i == 0 ? BLOCK_PARAGRAPH : BLOCK_LINE,
                     "Left out, as the JIT does not fit them: %" PRIu64 " of %s", result->left_out.rows[i]->count,
                     result->left_out.rows[i]->text);
    document_add(document, BLOCK_PARAGRAPH, "JIT: %s", result->setup.sides[SIDE_BASE].jit);
    uint64_t contexts = result_contexts(result);
    document_add(document, BLOCK_LINE,
                 "%" PRIu64 " context%s: %" PRIu64 " ok, %" PRIu64 " missing, %" PRIu64 " failed, %" PRIu64 " damaged",
                 contexts, contexts == 1 ? "" : "s", result_ok(result), result->missed, result->failed,
                 result->damaged);
    if (result->setup.verifies)
        document_extend(document, "; %" PRIu64 " verified, %" PRIu64 " mismatched",
                        result->all.compared - result->mismatches.contexts, result->mismatches.contexts);
}
