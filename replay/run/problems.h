// Misses grouped by query, or failures grouped by message.
#pragma once

#include "replay/run/comparison.h"
#include "shared/support/string_table.h"

// A zeroed one is empty.
struct problems {
    struct string_table causes;
    uint64_t contexts;
};

struct problem {
    const char *cause;
    uint64_t count;
    uint64_t context; // the lowest that has it; the name and the message are that one's
    const char *name;
    const char *message;
};

// How much of a message is the same in every method that has the problem.
size_t problem_cause_length(const char *message);
void problems_add(struct problems *problems, const struct comparison *comparison, enum side side);
const struct problem *problem_at(const struct problems *problems, size_t index);
