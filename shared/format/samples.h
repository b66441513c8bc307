// The sampler's counts: in a context's notes, and in the side file where a sampled process keeps them.
#pragma once

#include "shared/format/context.h"

// For every command that needs samples and finds none.
#define SAMPLES_ADVICE "record with 'jitrr collect --sample' to get them"
// The side file of RUN.mc is RUN.samples.
#define SIDE_FILE_SUFFIX ".samples"
// Each is 8 bytes with its terminator.
#define SIDE_FILE_OPENING "jitrr:s"
#define SIDE_FILE_OPENING_2 "jitrr:p"
#define SIDE_FILE_OPENING_3 "jitrr:q"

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

// Empty for a context that no sample fell in or under, but for one context of each run, which carries the totals
// regardless.
static inline struct span samples_section(const struct context *context)
{
    return context->notes.sections[NOTE_SAMPLES];
}

// What `place` means under compile number 0: parts of the run's native samples. The rest were in other libraries.
enum native_place {
    NATIVE_IN_JIT = 0,
    NATIVE_IN_RUNTIME = 1, // its library and the stubs that it makes
};

// NOTE_SAMPLE_PLACES is a run of these: for each entry of NOTE_SAMPLES, where its samples fell and its run's native
// places. Of two entries for one run, compile and place, the larger holds.
struct PACKED stored_place {
    uint64_t run_id;
    uint32_t compile_number;
    uint32_t place; // the offset in the code of the instruction that was to run next
    uint64_t samples;
};

// Takes the next entry off `section`.
static inline bool sample_places_next(struct span *section, struct stored_place *place)
{
    if (section->size < sizeof *place)
        return false;
    memcpy(place, section->bytes, sizeof *place);
    *section = (struct span){section->bytes + sizeof *place, section->size - sizeof *place};
    return true;
}

// How a call lay on the stack of a sample. The numbers are stored.
enum call_kind {
    CALL_NONE = 0,
    CALL_LEAVES_ASSEMBLY = 1, // no recorded method of the caller's assembly was nearer the top
    CALL_ORDINARY = 2,
    CALL_RECURS = 3,               // the caller itself was nearer the top, and has the sample there
    CALL_RECURS_IN_OTHER_TIER = 4, // only another compile of it was
};

// NOTE_SAMPLED_CALLS is a run of these: for each entry of NOTE_SAMPLES, the samples in what it called. Of two entries
// that agree up to `kind`, the larger holds.
struct PACKED stored_call {
    uint64_t run_id;
    uint32_t compile_number;
    uint32_t place;  // the offset in the code to which the call returns
    uint32_t callee; // the compile number of the next recorded method on the stack, or 0 if there was none
    uint8_t kind;
    uint8_t is_of_other_code; // it came from a duplicate whose offsets are not these
    uint64_t samples;
};

#define CALL_KEY_SIZE offsetof(struct stored_call, is_of_other_code)

// Takes the next entry off `section`.
static inline bool sampled_calls_next(struct span *section, struct stored_call *call)
{
    if (section->size < sizeof *call)
        return false;
    memcpy(call, section->bytes, sizeof *call);
    *section = (struct span){section->bytes + sizeof *call, section->size - sizeof *call};
    return true;
}

static inline bool samples_have_places(const struct notes *notes)
{
    return notes->sections[NOTE_SAMPLE_PLACES].size + notes->sections[NOTE_SAMPLED_CALLS].size > 0;
}

// The process counts straight into its side file. After this header, one that opens with SIDE_FILE_OPENING has a 64-bit
// count for each compile number from 0, and the others have places. Under SIDE_FILE_OPENING_2 they lack `callee` and
// `kind`.
struct side_file_header {
    char magic[NOTES_MAGIC_SIZE];
    uint64_t run_id;
    uint64_t first_recorded; // the number of the compile whose context carries the totals even with no samples
    struct sample_totals totals;
};

// They are in no order. A place may come more than once, and then its counts add up. Unused ones have no samples.
struct side_file_place {
    uint32_t compile_number;
    uint32_t place;
    uint32_t callee;
    uint32_t kind; // CALL_NONE for samples in the code itself
    uint64_t samples;
};
