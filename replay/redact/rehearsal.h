// Compiles a context in a process of its own, and sums up what came of it.
#pragma once

#include "replay/answers/compile.h"

enum rehearsal_ending {
    REHEARSAL_COMPILED, // as COMPILE_OK
    REHEARSAL_MISSED,
    REHEARSAL_FAILED,
    REHEARSAL_CRASHED,
    REHEARSAL_ENDLESS, // it ran out of time, or took ever more memory
};

struct rehearsal {
    enum rehearsal_ending ending;
    char message[400];  // unless it compiled
    uint64_t questions; // as in struct answer_use
    bool differs_from_stored;
    bool has_listing;
    struct identity code;  // all its sections
    struct identity shape; // the same, but with the listing less its numbers in place of code, data and relocations
};

struct rehearsal_setup {
    struct jit *jit;
    const struct jit_settings *settings;
    double timeout_seconds; // 0 for none
};

// `is_used` may be NULL. Otherwise the answers that the JIT took are marked in it, as in struct answer_use.
bool rehearsal_run(const struct rehearsal_setup *setup, const struct context *context, uint8_t *is_used,
                   struct rehearsal *rehearsal, struct error *error);
// Whether the two show the same fault or the same code.
bool rehearsals_agree(const struct rehearsal *left, const struct rehearsal *right, bool numbers_may_differ);
