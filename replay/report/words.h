// The numbers and sentences that the reports have in common.
#pragma once

#include "replay/compare/result.h"

#define ONLY_THE_JIT_CHANGED "Only the JIT changed: the IL, the framework's too, is the recorded one."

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

// Adds the sentences that open a report, the most important first. They hold no text from a collection.
void describe_findings(const struct diff_result *result, struct text_list *sentences);

// A list of methods that a summary shows.
struct leaderboard {
    enum ranking_kind kind;
    const char *title;
};

enum {
    LEADERBOARD_COUNT = 4
};

extern const struct leaderboard leaderboards[LEADERBOARD_COUNT];
