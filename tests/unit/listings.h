// Listings to read: those of tests/fuzz/seeds, which a JIT printed, and short ones in the same form.
#pragma once

#include <stdio.h>

#include "replay/explain/code/listing.h"
#include "tests/unit/collections.h"

// The tables of cases leave out what is zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define X64 "; Emitting BLENDED_CODE for generic X64 + VEX + EVEX on Unix\nG_M000_IG01:\n"
#define WINDOWS_X64 "; Emitting BLENDED_CODE for generic X64 on Windows\nG_M000_IG01:\n"
#define ARM64 "; Emitting BLENDED_CODE for generic ARM64 on Unix\nG_M000_IG01:\n"

// `source` is a listing, or the name of a seed. What is read lasts until the next call.
void read_listing(struct listing *listing, const char *source);
