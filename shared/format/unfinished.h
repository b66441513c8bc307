// A compile that has gone on for long, or has taken much memory, is saved as far as it has come. Its file lies beside
// RUN.mc, and is deleted if the compile ends after all.
#pragma once

#include "shared/format/notes.h"

// Between the run's id and the compile's number. ".mc" follows.
#define UNFINISHED_INFIX ".unfinished-"

// NOTE_EFFORT: what the JIT itself had spent on the compile when it was last saved.
struct PACKED effort {
    uint64_t milliseconds;
    uint64_t bytes;
};

static inline struct effort notes_effort(const struct notes *notes)
{
    struct effort effort = {0};
    if (notes->sections[NOTE_EFFORT].size >= sizeof effort)
        memcpy(&effort, notes->sections[NOTE_EFFORT].bytes, sizeof effort);
    return effort;
}
