// The sentences that open and close every report of asmdiffs and diff.
#pragma once

#include "replay/result/result.h"

struct verdict {
    struct buffer headline;
    size_t title_length;      // of the headline without the next
    struct buffer breakdown;  // such as "1 smaller, 2 larger, 0 the same size"; may be empty
    struct text_list remarks; // the sentences that follow it
};

// The figures are the size and the share of samples, which a page shows in another way.
struct verdict verdict_of(const struct result *result, bool with_figures);
void verdict_free(struct verdict *verdict);
// What the comparison covers, which ends a report.
const char *describe_scope(const struct setup *setup);
// What to do about missing answers.
const char *advice_on_misses(const struct setup *setup);
// The total of a metric that a summary shows, because it changed or was asked for. Otherwise NULL.
const struct metric_total *shown_metric(const struct result *result, size_t index);
