// How hard the JIT worked on a method.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The numbers are stored in collections.
enum tier {
    TIER_UNKNOWN = 0,
    TIER_0 = 1,
    TIER_0_INSTRUMENTED = 2,
    TIER_0_MIN_OPTS = 3,  // asked for as optimised, but too large
    TIER_MIN_OPTS = 4,    // NoOptimization, a class constructor, or too large
    TIER_DEBUG = 5,       // from an assembly built without optimisation
    TIER_0_FULL_OPTS = 6, // asked for as Tier0, but the JIT switched
    TIER_1 = 7,
    TIER_1_INSTRUMENTED = 8,
    TIER_1_OSR = 9,
    TIER_1_OSR_INSTRUMENTED = 10,
    TIER_FULL_OPTS = 11,
    TIER_COUNT
};

// What the JIT did of its own accord during a compile.
struct tier_events {
    bool switched_to_optimized;
    bool switched_to_min_opts;
    bool instrumented;
    bool has_patchpoints;
};

// As the JIT's listings spell it, such as "Instrumented Tier0".
const char *tier_name(enum tier tier);
bool tier_is_optimized(enum tier tier);

// Its code starts inside a loop.
static inline bool tier_is_osr(enum tier tier)
{
    return tier == TIER_1_OSR || tier == TIER_1_OSR_INSTRUMENTED;
}

// Of the codes that a method has, the one with the most stands for it: code that stays, before code on its way up.
int tier_merit(enum tier tier);
