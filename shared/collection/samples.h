// Adding up, joining and folding in the sampler's counts.
#pragma once

#include "shared/format/samples.h"
#include "shared/support/buffer.h"
#include "shared/support/digest_table.h"

uint64_t samples_count(struct span section);
// For dedup: makes `combined`, which is empty or a section, the union of itself and `section`.
void samples_combine(struct buffer *combined, struct span section);
// Appends to `copy` the context, which must have notes, with `section` in place of its samples.
void samples_replace(const struct context *context, struct span section, struct buffer *copy);

// Adds up many contexts. A zeroed one is empty.
struct sample_tally {
    struct sample_totals totals; // each run once
    uint64_t in_contexts;        // each compile once
    size_t runs;                 // 0: nothing was sampled
    struct digest_table seen;
};

// Returns the samples in `section` that the tally had not seen, which is all of them unless an input was given twice.
uint64_t sample_tally_add(struct sample_tally *tally, struct span section);
void sample_tally_free(struct sample_tally *tally);

// A zeroed one has no samples.
struct side_file {
    struct side_file_header header;
    struct buffer counts;
};

// Reads the side file that lies beside the file of contexts at `contexts_path`. It is no error if there is none.
bool side_file_load(struct side_file *file, const char *contexts_path, struct error *error);
// If the file has samples for `context`, appends to `copy` the context with them and returns true. Thread-safe.
bool side_file_fold(const struct side_file *file, const struct context *context, struct buffer *copy);
void side_file_free(struct side_file *file);
