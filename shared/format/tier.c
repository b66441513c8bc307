#include "shared/format/tier.h"

const char *tier_name(enum tier tier)
{
    static const char *const names[TIER_COUNT] = {
        [TIER_UNKNOWN] = "Unknown",
        [TIER_0] = "Tier0",
        [TIER_0_INSTRUMENTED] = "Instrumented Tier0",
        [TIER_0_MIN_OPTS] = "Tier0-MinOpts",
        [TIER_MIN_OPTS] = "MinOpts",
        [TIER_DEBUG] = "Debug",
        [TIER_0_FULL_OPTS] = "Tier0-FullOpts",
        [TIER_1] = "Tier1",
        [TIER_1_INSTRUMENTED] = "Instrumented Tier1",
        [TIER_1_OSR] = "Tier1-OSR",
        [TIER_1_OSR_INSTRUMENTED] = "Instrumented Tier1-OSR",
        [TIER_FULL_OPTS] = "FullOpts",
    };
    return names[(unsigned)tier < TIER_COUNT ? tier : TIER_UNKNOWN];
}

bool tier_is_optimized(enum tier tier)
{
    return tier >= TIER_0_FULL_OPTS && tier <= TIER_FULL_OPTS;
}

int tier_merit(enum tier tier)
{
    static const enum tier ladder[] = {TIER_0_INSTRUMENTED,
                                       TIER_0,
                                       TIER_DEBUG,
                                       TIER_0_MIN_OPTS,
                                       TIER_MIN_OPTS,
                                       TIER_1_OSR_INSTRUMENTED,
                                       TIER_1_OSR,
                                       TIER_1_INSTRUMENTED,
                                       TIER_0_FULL_OPTS,
                                       TIER_FULL_OPTS,
                                       TIER_1};
    int place = sizeof ladder / sizeof *ladder;
    while (place > 0 && ladder[place - 1] != tier)
        place--;
    return place;
}
