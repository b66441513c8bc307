// The numbers and sentences that the reports have in common.
#pragma once

#include "replay/compare/result.h"

// Returned by value, so that several can be the arguments of one printf.
struct phrase {
    char text[128];
};

// "1,234"
struct phrase phrase_count(uint64_t count);
// "1 context", "1,234 contexts"
struct phrase phrase_counted(uint64_t count, const char *noun);
// "+1,234", "-5" or "0"
struct phrase phrase_change(uint64_t base, uint64_t diff);
// "+0.25%"
struct phrase phrase_percent_change(uint64_t base, uint64_t diff);
// "code, GC info"
struct phrase phrase_sections(unsigned sections);

// "12.5%" of all samples, those in precompiled and native code too; "<0.1%" for a few.
struct phrase phrase_share(const struct diff_result *result, uint64_t samples);
// "1 range check, 2 calls", or "".
struct phrase phrase_sites(const uint64_t counts[CHANGE_KIND_COUNT]);
// "1,234" or "12.5"
struct phrase phrase_metric(int64_t scaled);
// "Cart.cs:12", or "".
struct phrase phrase_place(const json_t *site);

// findings.c

// Adds the sentences that follow the alerts, the headline first. They hold no text from a collection.
void describe_findings(const struct diff_result *result, struct text_list *sentences);
// What the comparison covers, which ends a report.
const char *describe_scope(const struct diff_setup *setup);
// What to do about missing answers.
const char *advice_on_misses(const struct diff_setup *setup);
// The total of a metric that a summary shows, because it changed or was asked for. Otherwise NULL.
const struct metric_total *shown_metric(const struct diff_result *result, size_t index);

// A list of methods that a summary shows.
struct leaderboard {
    enum ranking_kind kind;
    const char *title;
};

// The first comes before the new sites and the causes, and the rest after them.
enum {
    LEADERBOARD_COUNT = 5
};

extern const struct leaderboard leaderboards[LEADERBOARD_COUNT];
