// Adding up and joining the sampler's counts.
#pragma once

#include "shared/format/samples.h"
#include "shared/support/buffer.h"
#include "shared/support/digest_table.h"
#include "shared/support/list.h"

// Counts come from other people's files, so they must not wrap.
static inline uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

// The CPU time that one sample stands for.
static inline double samples_interval_milliseconds(const struct sample_totals *totals)
{
    return totals->samples > 0 ? (double)totals->cpu_nanoseconds / (double)totals->samples / 1e6 : 0;
}

// Takes the next entry off a NOTE_SAMPLES section. They are packed, so it is used in place. NULL at the end.
const struct stored_samples *samples_next(struct span *section);
uint64_t samples_count(struct span section);
// For dedup: makes `combined`, which is empty or a section, the union of itself and `section`.
void samples_combine(struct buffer *combined, struct span section);

// The samples of contexts that become one. A zeroed one is empty.
struct sample_pool {
    struct buffer counts; // as NOTE_SAMPLES
    LIST(struct stored_place) places;
    LIST(struct stored_call) calls;
};

// Offsets in the code are taken only from a context that has the same code as the one that is kept.
void sample_pool_add(struct sample_pool *pool, const struct context *context, bool same_code);
// Appends to `copy` the context, which must have notes, with the pool in place of its samples.
void sample_pool_store(struct sample_pool *pool, const struct context *context, struct buffer *copy);
void sample_pool_free(struct sample_pool *pool);

// Adds up many contexts. A zeroed one is empty.
struct sample_tally {
    struct sample_totals totals; // each run once
    uint64_t in_contexts;        // each compile once
    size_t runs;                 // 0: nothing was sampled
    uint64_t in_jit;             // these two are parts of the native samples
    uint64_t in_runtime;
    uint64_t outside;        // in code with no context that a recorded method called
    bool lacks_native_parts; // some run did not count those two
    struct digest_table seen;
};

// Returns the samples in `section` that the tally had not seen, which is all of them unless an input was given twice.
uint64_t sample_tally_add(struct sample_tally *tally, struct span section);
// For `in_jit` and `in_runtime`.
void sample_tally_add_native(struct sample_tally *tally, const struct notes *notes);
// Leaves in `call` the samples that the tally had not seen, and returns those of them that add to its caller's total.
uint64_t sample_tally_add_call(struct sample_tally *tally, struct stored_call *call);
void sample_tally_free(struct sample_tally *tally);
