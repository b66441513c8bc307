#include "replay/compare/problems.h"

#include <stdlib.h>

#include "shared/support/memory.h"

// A Checked JIT says "Assertion failed 'EXPRESSION' in 'METHOD' during 'PHASE' (IL size ...)".
size_t problem_cause_length(const char *message)
{
    const char *assertion = strstr(message, "Assertion failed '");
    const char *method = assertion != NULL ? strstr(assertion, "' in '") : NULL;
    return method != NULL ? (size_t)(method + 1 - message) : strlen(message);
}

static struct problem *group_for(struct problems *problems, const char *cause, size_t length)
{
    for (size_t i = 0; i < problems->count; i++) {
        struct problem *group = &problems->groups[i];
        if (strncmp(group->cause, cause, length) == 0 && group->cause[length] == '\0')
            return group;
    }
    problems->groups = must_resize(problems->groups, problems->count + 1, sizeof *problems->groups);
    problems->groups[problems->count] = (struct problem){.cause = must_format("%.*s", (int)length, cause)};
    return &problems->groups[problems->count++];
}

void problems_add(struct problems *problems, const struct comparison *comparison, enum side side)
{
    const struct side_outcome *outcome = &comparison->sides[side];
    const char *cause = outcome->status == STATUS_MISSING ? outcome->query : outcome->message;
    struct problem *group = group_for(problems, cause, problem_cause_length(cause));
    problems->contexts++;
    if (group->count++ > 0 && group->context < comparison->context)
        return;
    free(group->name);
    free(group->message);
    group->context = comparison->context;
    group->name = must_duplicate(comparison->name);
    group->message = must_duplicate(outcome->message);
}

static int commonest_first(const void *left_item, const void *right_item)
{
    const struct problem *left = left_item;
    const struct problem *right = right_item;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return strcmp(left->cause, right->cause);
}

void problems_sort(struct problems *problems)
{
    if (problems->count > 0)
        qsort(problems->groups, problems->count, sizeof *problems->groups, commonest_first);
}

void problems_free(struct problems *problems)
{
    for (size_t i = 0; i < problems->count; i++) {
        free(problems->groups[i].cause);
        free(problems->groups[i].name);
        free(problems->groups[i].message);
    }
    free(problems->groups);
    *problems = (struct problems){0};
}
