#include "replay/result/problems.h"

#include <stdlib.h>

#include "shared/support/memory.h"

// What is the same in every method that has the problem.
static void append_cause(struct buffer *cause, const struct comparison *comparison, const struct side_outcome *outcome)
{
    if (outcome->status == STATUS_OK && outcome->message[0] == '\0') {
        sections_append(cause, comparison->sections);
        return;
    }
    const char *text = outcome->status == STATUS_MISSING ? outcome->query : outcome->message;
    // A Checked JIT says "Assertion failed 'EXPRESSION' in 'METHOD' during 'PHASE' (IL size ...)".
    const char *assertion = strstr(text, "Assertion failed '");
    const char *method = assertion != NULL ? strstr(assertion, "' in '") : NULL;
    buffer_append(cause, text, method != NULL ? (size_t)(method + 1 - text) : strlen(text));
}

void problems_add(struct problems *problems, const struct comparison *comparison, enum side side,
                  struct string_table *texts)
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
    // Shards may come in any order. The highest example drops out.
    size_t place = group->count - 1 < PROBLEM_EXAMPLE_LIMIT ? group->count - 1 : PROBLEM_EXAMPLE_LIMIT;
    for (; place > 0 && group->examples[place - 1].context > comparison->context; place--)
        group->examples[place] = group->examples[place - 1];
    if (place < PROBLEM_EXAMPLE_LIMIT)
        group->examples[place] = (struct problem_example){comparison->context, comparison->tier,
                                                          string_table_keep_safe(texts, comparison->name),
                                                          string_table_keep_safe(texts, outcome->message)};
}

const struct problem *problem_at(const struct problems *problems, size_t index)
{
    return problems->causes.rows[index]->value;
}
