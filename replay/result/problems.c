#include "replay/result/problems.h"

#include <stdlib.h>

#include "shared/support/memory.h"

// What is the same in every method that has the problem.
static void append_cause(struct buffer *cause, const struct comparison *comparison, const struct side_outcome *outcome)
{
    if (outcome->status == STATUS_OK) {
        sections_append(cause, comparison->sections);
        return;
    }
    const char *text = outcome->status == STATUS_MISSING ? outcome->query : outcome->message;
    // A Checked JIT says "Assertion failed 'EXPRESSION' in 'METHOD' during 'PHASE' (IL size ...)".
    const char *assertion = strstr(text, "Assertion failed '");
    const char *method = assertion != NULL ? strstr(assertion, "' in '") : NULL;
    buffer_append(cause, text, method != NULL ? (size_t)(method + 1 - text) : strlen(text));
}

static void example_free(struct problem_example *example)
{
    free(example->name);
    free(example->message);
}

void problems_add(struct problems *problems, const struct comparison *comparison, enum side side)
{
    const struct side_outcome *outcome = &comparison->sides[side];
    struct buffer cause = {0};
    append_cause(&cause, comparison, outcome);
    struct string_row *row = string_table_add(&problems->causes, buffer_text(&cause));
    buffer_free(&cause);
    problems->contexts++;
    struct problem *group = string_row_value(row, sizeof *group);
    group->cause = row->text;
    group->count = row->count;
    // Shards may come in any order. Whichever example is highest drops out at the end.
    struct problem_example moving = {comparison->context, comparison->tier, must_duplicate(comparison->name),
                                     must_duplicate(outcome->message)};
    for (struct problem_example *at = group->examples; at < group->examples + PROBLEM_EXAMPLE_LIMIT; at++) {
        struct problem_example held = *at;
        if (moving.name != NULL && (held.name == NULL || moving.context < held.context)) {
            *at = moving;
            moving = held;
        }
    }
    example_free(&moving);
}

const struct problem *problem_at(const struct problems *problems, size_t index)
{
    return problems->causes.rows[index]->value;
}

void problems_free(struct problems *problems)
{
    for (size_t i = 0; i < problems->causes.count; i++) {
        struct problem *group = problems->causes.rows[i]->value;
        for (size_t j = 0; j < PROBLEM_EXAMPLE_LIMIT; j++)
            example_free(&group->examples[j]);
    }
    string_table_free(&problems->causes);
}
