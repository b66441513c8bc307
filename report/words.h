// The numbers and sentences that the reports have in common.
#pragma once

#include "replay/result/result.h"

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

// "12.5%", or "<0.1%" for a few.
struct phrase phrase_share(uint64_t part, uint64_t whole);
// "300 to 200 (-33%)" or "300 to 290 (within noise)"
struct phrase phrase_samples_change(const struct result *result, uint64_t base, uint64_t diff);
// " and 2 other methods" of 3, and "" of 1.
struct phrase phrase_others(uint64_t methods);
// "1 range check, 2 calls", or "". The caller frees it.
char *words_for_sites(const uint64_t counts[CHANGE_KIND_COUNT]);
// " (runs once)" or " (runs sometimes)" for a site that no gate counts, and otherwise "".
const char *words_for_rarity(enum how_often how_often);
// "1,234" or "12.5"
struct phrase phrase_metric(int64_t scaled);
// "Cart.cs:12", or "".
struct phrase phrase_place(const char *file, uint32_t line);

#define ONLY_A_SHARD "This is only shard %u of %u; 'jitrr report' joins them."
