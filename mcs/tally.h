// Counts of how often each text occurs.
#pragma once

#include "shared/support/buffer.h"

struct tally_row {
    char *text;
    uint64_t count;
};

// A zeroed one is empty.
struct tally {
    void *tree;
    struct tally_row **rows;
    size_t row_count;
};

void tally_add(struct tally *tally, const char *text);
// Puts the most frequent row first.
void tally_sort(struct tally *tally);
void tally_free(struct tally *tally);
