// The totals of one JIT that superpmi.py of .NET 8 reads. Later ones add up -details themselves.
#pragma once

#include <stdio.h>

#include "replay/run/comparison.h"

// A zeroed one is empty.
struct metrics_summary {
    struct metrics_totals {
        uint64_t successful;
        uint64_t failing; // with the missing ones
        uint64_t missing;
        uint64_t with_diffs;
        uint64_t code_bytes;
        uint64_t diffed_code_bytes; // of the contexts that both sides compiled
    } overall, min_opts, full_opts;
};

void metrics_summary_add(struct metrics_summary *summary, const struct comparison *comparison, enum side side,
                         bool applies_diff);
void metrics_summary_write(const struct metrics_summary *summary, FILE *stream);
