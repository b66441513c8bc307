// Misses grouped by query, or failures grouped by message.
#pragma once

#include "replay/compare/comparison.h"

struct problem {
    char *cause;
    uint64_t count;
    uint64_t context; // the lowest that has it; the name and the message are that one's
    char *name;
    char *message;
};

// A zeroed one is empty.
struct problems {
    struct problem *groups;
    size_t count;
    uint64_t contexts;
};

// How much of a message is the same in every method that has the problem.
size_t problem_cause_length(const char *message);

void problems_add(struct problems *problems, const struct comparison *comparison, enum side side);
// The commonest first.
void problems_sort(struct problems *problems);
void problems_free(struct problems *problems);
