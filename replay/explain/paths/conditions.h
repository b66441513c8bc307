// What is known where a branch leads.
#pragma once

#include "replay/explain/paths/blocks.h"

enum {
    NESTING_LIMIT = 24
};

// What an edge out of a branch says of one value, or of two.
struct test {
    enum relation relation; // never IS_GREATER
    uint32_t value, other;
    uint32_t shortcut; // a constant that passes in its place, as when the left side of `a || b` holds; or NONE
};

struct test test_on_edge(const struct il_blocks *blocks, const struct values *values, const struct il_edge *edge);
// The value that the one way into the arm has found to be true, or to be false; or NONE.
uint32_t il_found_before(const struct il_blocks *blocks, const struct values *values, uint32_t arm, bool truth);
// Whether a way that does not throw leaves the blocks from `first` to `last` before the last.
bool il_has_other_exit(const struct il_blocks *blocks, uint32_t first, uint32_t last);
// The block's arm, leaving out those that are always reached: past a check that throws, or at the end of a loop.
uint32_t il_deciding_arm(const struct il_blocks *blocks, const struct il_block *block);
