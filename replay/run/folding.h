// The JIT works out calls such as Math.Cbrt(5) with the C library of the system that it runs on. Two libraries may
// round the result differently.
#pragma once

#include "replay/answers/compile.h"

#define FOLDING_CAUSE "a constant that the JIT folded with another C library"

// For a compile that differs from the stored one in `sections`.
bool folding_explains(const struct compilation *made, const struct compilation *stored, unsigned sections,
                      const struct context *context);
