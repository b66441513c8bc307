// A generic dictionary gives out slots in the order of asking, and later ones need a check of its size. The JIT tells
// lookups apart by their signatures, so in code that never runs one slot will do for all, without the check.
#pragma once

enum {
    NO_SIZE_CHECK = 0xffff,
    DICTIONARY_SLOT_OFFSET = 0x78, // past any type argument, and short to encode, as most are
};
