// How hard the JIT worked on a method, and the flags with which the runtime asks for it.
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

#define JIT_FLAG_SPEED_OPT (UINT64_C(1) << 0)
#define JIT_FLAG_SIZE_OPT (UINT64_C(1) << 1)
#define JIT_FLAG_DEBUG_CODE (UINT64_C(1) << 2)
#define JIT_FLAG_MIN_OPT (UINT64_C(1) << 5)
#define JIT_FLAG_OSR (UINT64_C(1) << 7)
#define JIT_FLAG_ALT_JIT (UINT64_C(1) << 8)
#define JIT_FLAG_BBINSTR (UINT64_C(1) << 18)
#define JIT_FLAG_BBINSTR_IF_LOOPS (UINT64_C(1) << 19)
#define JIT_FLAG_BBOPT (UINT64_C(1) << 20)
#define JIT_FLAG_TIER0 (UINT64_C(1) << 26)
#define JIT_FLAG_TIER1 (UINT64_C(1) << 27)

// What the JIT did of its own accord during a compile.
struct tier_events {
    bool switched_to_optimized;
    bool switched_to_min_opts;
    bool instrumented;
};

enum tier tier_of_compile(uint64_t jit_flags, struct tier_events events);
// As the JIT's listings spell it, such as "Instrumented Tier0".
const char *tier_name(enum tier tier);
bool tier_is_optimized(enum tier tier);
// The same request with optimisation and instrumentation turned off.
uint64_t jit_flags_minimally_optimized(uint64_t jit_flags);
