// What a dedup remembers about each kind of context that it has met.
#pragma once

#include "shared/collection/merge.h"

struct kind {
    struct identity key;
    uint64_t kept : 63;       // the number in the output of the context that stands for it; 0 in a new kind
    uint64_t has_results : 1; // that context
    struct buffer *samples;   // of the contexts that were dropped, or NULL
};

// A zeroed one is empty.
struct kinds {
    struct kind *slots;
    unsigned slot_bits;
    size_t count;
    uint64_t multiplier;
};

// Adds the kind when it is new, and the caller then sets `kept`. The result lasts until the next call.
struct kind *kinds_find(struct kinds *kinds, const struct context *context, const struct merge_options *options);
void kind_add_samples(struct kind *kind, struct span samples);
void kinds_free(struct kinds *kinds);
