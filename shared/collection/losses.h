// What the damage in one input has cost. Unless a stretch of it is just one context, later numbers are in doubt.
#pragma once

#include "shared/collection/index.h"
#include "shared/collection/scanner.h"

// A zeroed one has no damage.
struct losses {
    uint64_t bytes;
    uint64_t whole;      // contexts that were read
    uint64_t last_whole; // the number in the input of the last of those
    bool in_damage;      // the last thing that was read
    uint64_t damage_number;
    uint64_t damage_offset;
    bool ever_in_doubt;
    uint64_t doubt_number; // of the damage since which numbers are in doubt; 0 when they are not
    uint64_t doubt_offset;
    struct index index; // opened at the first doubt
};

// After each context or damage. `number` counts within the input.
void losses_note(struct losses *losses, enum scan_result result, uint64_t number, uint64_t offset);
// Before the next, which starts at `offset`. Returns its true number where the index ends a doubt, and otherwise 0.
uint64_t losses_resume(struct losses *losses, struct scanner *scanner, uint64_t offset);
// At the end of the input: the same for the place after its last context.
uint64_t losses_end(struct losses *losses);
// Warns of the sum, where the messages for each damage have not told it. `count` is of the input's numbers.
void losses_report(const struct losses *losses, const struct scanner *scanner, uint64_t count, warning_handler *warn);
void losses_free(struct losses *losses);
