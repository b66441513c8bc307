// Finds the tests behind which code runs only to fill something: a lazy field, a cache, a buffer or a pool.
#pragma once

#include "replay/explain/paths/blocks.h"
#include "replay/explain/paths/spots.h"

// A write of memory, by a store or by a call that is given its address.
struct write {
    spot spot;
    uint32_t step;
    enum {
        WRITES_OTHER,  // a sum, or a copy of another field: it moves something along
        WRITES_ZERO,   // or null
        WRITES_FILLING // a new object, a call's result, an argument, or another constant
    } kind;
    int64_t constant; // or 0
    bool is_fresh;    // the memory is, as its owner says
    bool is_made;     // a field gets a new object or a call's result
};

struct guard_evidence {
    bool tests_flag;   // it passes while a flag is set, so clearing that is what fills it
    bool tests_change; // it passes when a key is not the last one, as in a cache of one entry
    bool keeps_result; // and such a cache stores more than the key
    bool is_undone;    // the code behind it also puts back what it filled, or moves a state machine on
    int64_t constant;  // that was written, or 0
};

// Zero it once and reuse it.
struct guards {
    LIST(struct guard) all;
    LIST(struct guard_evidence) evidence;
    LIST(struct write) writes; // by spot
    LIST(spot) filled;         // the fields that the method fills anywhere, in order
};

// What an edge out of a branch says of one value, or of two.
struct test {
    enum relation relation; // never IS_GREATER
    uint32_t value, other;
};

struct test test_on_edge(const struct il_blocks *blocks, const struct values *values, const struct il_edge *edge);
// Sets each block's guard.
void guards_find(struct guards *guards, struct il_blocks *blocks, const struct memory *memory);
// Whether the step makes what a pool hands out when it is empty.
bool guards_find_pool(const struct guards *guards, const struct il_blocks *blocks, const struct memory *memory,
                      uint32_t step);
