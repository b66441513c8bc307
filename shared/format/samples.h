// The sampler's counts: in a context's notes, and in the side file where a sampled process keeps them.
#pragma once

#include "shared/format/context.h"

// For every command that needs samples and finds none.
#define SAMPLES_ADVICE "record with 'jitrr collect --sample' to get them"
// The side file of RUN.mc is RUN.samples.
#define SIDE_FILE_SUFFIX ".samples"
// 8 bytes with its terminator.
#define SIDE_FILE_OPENING "jitrr:s"

// What is neither precompiled nor native fell in code that the JIT compiled, recorded or not.
struct sample_totals {
    uint64_t samples;
    uint64_t precompiled;
    uint64_t native;
    uint64_t cpu_nanoseconds; // that the samples stand for; over `samples`, the interval that the kernel gave
};

// NOTE_SAMPLES is a run of these. Each names its compile and repeats its run's totals, so nothing is counted twice and
// shares stay right whichever contexts are kept, dropped or joined.
struct PACKED stored_samples {
    uint64_t run_id;
    uint32_t compile_number;
    uint64_t samples;
    struct sample_totals run;
};

// Empty for a context that no sample fell in, but for one context of each run, which carries the totals regardless.
static inline struct span samples_section(const struct context *context)
{
    return context->notes.sections[NOTE_SAMPLES];
}

// A side file is this, then a 64-bit count for each compile number from 0. The process counts straight into it.
struct side_file_header {
    char magic[NOTES_MAGIC_SIZE];
    uint64_t run_id;
    uint64_t first_recorded; // the number of the compile whose context carries the totals even with no samples
    struct sample_totals totals;
};
