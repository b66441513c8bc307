// Finds the tests behind which code runs only to fill something: a lazy field, a cache, a buffer or a pool.
#pragma once

#include "replay/explain/paths/conditions.h"
#include "replay/explain/paths/known_methods.h"
#include "replay/explain/paths/spots.h"

enum write_kind {
    WRITES_OTHER,    // a sum, or a copy of another field: it moves something along
    WRITES_ZERO,     // or null
    WRITES_CLEARING, // of a collection
    WRITES_FILLING,  // a new object, a call's result, an argument, or another constant
};

// A write of memory, by a store or by a call that is given its address.
struct write {
    spot spot;
    uint32_t object;
    uint32_t step;
    enum write_kind kind;
    int64_t constant;  // or 0
    uint64_t sentinel; // see sentinel_of
    uint8_t owner;
    bool is_made; // a field gets a new object or a call's result
};

struct guard_evidence {
    uint32_t head;   // the first block behind it
    uint32_t holder; // of its part, if it has one: see memory_object
    uint32_t depth;
    uint32_t test_count;
    bool tests_flag;   // it passes while a flag is set, so clearing that is what fills it
    bool tests_change; // it passes when a key is not the last one, as in a cache of one entry
    bool keeps_result; // and such a cache stores more than the key
    bool is_lazy;      // it fills what it found empty, even if that is new in each call
    bool is_undone;    // the method also puts back what it filled, or moves a state machine on
    int64_t constant;  // that was written, or 0
    uint64_t sentinel; // that it tests for in place of 0
};

// Zero it once and reuse it.
struct guards {
    LIST(struct guard) all;
    LIST(struct guard_evidence) evidence;
    LIST(struct write) writes; // by spot
    LIST(spot) filled;         // the fields that the method fills anywhere, in order
    struct emptied_fields emptied;
};

// Sets each block's guard.
void guards_find(struct guards *guards, struct il_blocks *blocks, const struct memory *memory);

// writes.c

void find_writes(struct guards *guards, const struct il_blocks *blocks, const struct memory *memory);
// Where a write of the spot at that step would be in the list.
uint32_t place_of_write(const struct guards *guards, spot wanted, uint32_t step);
bool is_written(const struct guards *guards, spot wanted, uint32_t first_step, uint32_t end_step, uint32_t except);
// Not 0 if the value may stand for "nothing yet": a negative or the largest number, or what a static field holds.
uint64_t sentinel_of(const struct values *values, uint32_t value);
// Whether a write of the kind WRITES_OTHER stores a value of its own, which owes nothing to the one before.
bool is_computed(const struct guards *guards, const struct memory *memory, const struct write *write);
bool calls_for(const struct memory *memory, const struct value *call, enum purpose purpose);

// pools.c

// Whether the step makes what a pool hands out when it is empty.
bool guards_find_pool(const struct guards *guards, const struct il_blocks *blocks, const struct memory *memory,
                      uint32_t step);
