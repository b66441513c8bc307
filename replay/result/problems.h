// Misses grouped by query, failures by message, or mismatches by section.
#pragma once

#include "replay/run/comparison.h"
#include "shared/support/string_table.h"

enum {
    PROBLEM_EXAMPLE_LIMIT = 5
};

// A zeroed one is empty.
struct problems {
    struct string_table causes; // of struct problem
    uint64_t contexts;
};

struct problem_example {
    uint64_t context;
    enum tier tier;
    const char *name;
    const char *message;
};

struct problem {
    const char *cause;
    uint64_t count;
    struct problem_example examples[PROBLEM_EXAMPLE_LIMIT + 1]; // the lowest contexts that have it, and a spare
};

// A side that compiled is a mismatch. `texts` keeps those of the examples.
void problems_add(struct problems *problems, const struct comparison *comparison, enum side side,
                  struct string_table *texts);
const struct problem *problem_at(const struct problems *problems, size_t index);
