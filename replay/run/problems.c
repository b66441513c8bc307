#include "replay/run/problems.h"

#include <stdlib.h>

#include "shared/support/memory.h"

// A Checked JIT says "Assertion failed 'EXPRESSION' in 'METHOD' during 'PHASE' (IL size ...)".
size_t problem_cause_length(const char *message)
{
    const char *assertion = strstr(message, "Assertion failed '");
    const char *method = assertion != NULL ? strstr(assertion, "' in '") : NULL;
    return method != NULL ? (size_t)(method + 1 - message) : strlen(message);
}

void problems_add(struct problems *problems, const struct comparison *comparison, enum side side)
{
    const struct side_outcome *outcome = &comparison->sides[side];
    const char *text = outcome->status == STATUS_MISSING ? outcome->query : outcome->message;
    char *cause = must_format("%.*s", (int)problem_cause_length(text), text);
    struct string_row *row = string_table_add(&problems->causes, cause);
    free(cause);
    problems->contexts++;
    struct problem *group = row->value;
    if (group == NULL || comparison->context < group->context) {
        group = must_resize(group, 1, sizeof *group + strlen(comparison->name) + strlen(outcome->message) + 2);
        char *name = (char *)(group + 1);
        char *message = stpcpy(name, comparison->name) + 1;
        stpcpy(message, outcome->message);
        *group = (struct problem){.cause = row->text, .context = comparison->context, .name = name, .message = message};
        row->value = group;
    }
    group->count = row->count;
}

const struct problem *problem_at(const struct problems *problems, size_t index)
{
    return problems->causes.rows[index]->value;
}
