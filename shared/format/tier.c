#include "shared/format/tier.h"

enum tier tier_of_compile(uint64_t jit_flags, struct tier_events events)
{
    bool instrumented = events.instrumented || (jit_flags & JIT_FLAG_BBINSTR);
    if (jit_flags & JIT_FLAG_DEBUG_CODE)
        return TIER_DEBUG;
    if (events.switched_to_min_opts)
        return jit_flags & (JIT_FLAG_TIER0 | JIT_FLAG_TIER1) ? TIER_0_MIN_OPTS : TIER_MIN_OPTS;
    if (events.switched_to_optimized)
        return TIER_0_FULL_OPTS;
    if (jit_flags & JIT_FLAG_TIER0)
        return instrumented ? TIER_0_INSTRUMENTED : TIER_0;
    if (jit_flags & JIT_FLAG_MIN_OPT)
        return TIER_MIN_OPTS;
    if (jit_flags & JIT_FLAG_OSR)
        return instrumented ? TIER_1_OSR_INSTRUMENTED : TIER_1_OSR;
    if (jit_flags & JIT_FLAG_TIER1)
        return instrumented ? TIER_1_INSTRUMENTED : TIER_1;
    return TIER_FULL_OPTS;
}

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

uint64_t jit_flags_minimally_optimized(uint64_t jit_flags)
{
    // TIER0 goes too: with it and MIN_OPT, a method with stackalloc in a loop overflows its stack.
    uint64_t cleared = JIT_FLAG_SPEED_OPT | JIT_FLAG_SIZE_OPT | JIT_FLAG_BBINSTR | JIT_FLAG_BBINSTR_IF_LOOPS |
                       JIT_FLAG_BBOPT | JIT_FLAG_TIER0 | JIT_FLAG_TIER1;
    return (jit_flags & ~cleared) | JIT_FLAG_MIN_OPT;
}
