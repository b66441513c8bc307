// Copies the selected contexts of the inputs into one collection: merge, copy, strip, removeDup and repair.
#pragma once

#include "shared/collection/reader.h"

// The first of a kind is kept, and gets the samples of all. One with compile results is preferred to one without.
// Contexts without notes are dropped only when all their input packets are equal.
enum dedup {
    DEDUP_NONE,
    DEDUP_IDENTITY,
    DEDUP_LOOSE, // one for each method, IL and tier; a compile that did not succeed still goes by its identity
};

struct merge_options {
    const struct selection *selection; // NULL takes everything
    enum dedup dedup;
    // Replaces the rule of `dedup`, which must not be DEDUP_NONE, wherever it returns true. May be NULL.
    bool (*key)(const struct context *context, struct identity *key);
    struct span uncompiled; // the NOTE_UNCOMPILED for the first context; may be empty
    bool thin;
    bool index;            // an index that is already beside the output is rewritten in any case
    bool salvage;          // otherwise an output that is also an input is left alone when there is damage
    bool skip_if_empty;    // write nothing when there is no context
    warning_handler *warn; // also takes each damage; NULL prints to stderr
};

struct merge_counts {
    uint64_t loaded; // whole contexts that were selected: saved + duplicates
    uint64_t saved;
    uint64_t duplicates;
    uint64_t damaged; // exit with 255 unless this is 0
    struct lost lost;
    uint64_t without_notes; // of those loaded, and without a key of the options'
    uint64_t passed;        // as in reader_counts
    uint64_t bytes;         // of the output, before compression
};

// Equal for the contexts of one kind.
struct identity dedup_key(const struct context *context, const struct merge_options *options);

// Every checksum is checked. Damage is skipped and counted, and is no failure. After a failure nothing was written.
bool merge_collections(const struct inputs *inputs, const char *output_path, const struct merge_options *options,
                       struct merge_counts *counts, struct error *error);
