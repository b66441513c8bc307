// Runs a JIT on one context in this process, and compares what compiles made.
#pragma once

#include "replay/jit/jit.h"
#include "shared/format/tier.h"
#include "shared/interface/layout.h"

enum compile_outcome {
    COMPILE_OK,      // it made code, or ended with the recorded exception or error code
    COMPILE_MISSING, // it asked something that was not recorded
    COMPILE_FAILED,  // an assert, or an exception or error code that was not recorded
};

// In the order in which differences are named. Addresses in them are relative to the method, so they compare as bytes.
enum section {
    SECTION_RESULT, // how compileMethod ended
    SECTION_CODE,
    SECTION_DATA,
    SECTION_RELOCATIONS,
    SECTION_GC_INFO,
    SECTION_UNWIND_INFO,
    SECTION_EH_CLAUSES,
    SECTION_PATCHPOINTS,
    SECTION_DEBUG_INFO,
    SECTION_COUNT
};

// Which of a context's answers the JIT took. It starts as zeros.
struct answer_use {
    uint64_t questions; // a hash of their kinds, in order
    uint8_t is_used[];  // one for each byte of the context: 1 where such an answer's value starts
};

// Zero it once and reuse it; it keeps its memory.
struct compilation {
    enum compile_outcome outcome;
    struct observer *observer; // set by the caller; NULL for none
    struct answer_use *use;    // likewise
    bool asserted;
    bool guard_moved_code;     // its steady stack guard may take other instructions than the recorded one
    const char *missing_query; // the query's name, a static string; otherwise NULL
    struct buffer message;     // unless OK: the query with its arguments, "file:line: assertion", or the error
    enum tier tier;
    uint32_t il_size;
    uint32_t code_size; // 0 when it made no code
    struct buffer sections[SECTION_COUNT];
    struct buffer metrics; // what the JIT reported: a name and a value in turn, each a terminated string
    struct buffer printed; // a listing, a dump, or whatever else the options made the JIT print
    struct buffer payload; // the caller's: see replayer.compile
};

// The context must be one that layout_for_context accepts, with the JIT's GUID. A JIT that crashes takes the process.
void compile_context(struct jit *jit, const struct jit_settings *settings, const struct context *context,
                     struct compilation *compilation);
// The same for a compiler that is ready, whose options and memory are the caller's business.
void compile_with(struct jit_compiler *compiler, const struct interface_layout *layout,
                  const struct jit_settings *settings, const struct context *context, struct compilation *compilation);
// The compile results that are stored in the context, for comparing. Nothing else reads them.
bool compilation_load_stored(struct compilation *compilation, const struct context *context, struct error *error);
// For contexts with or without notes. The name is valid until `storage` changes.
const char *context_method_name(const struct context *context, struct buffer *storage);
// For comparing two JITs: gives all the dispatch cells of one question the address of the first.
void compilation_unify_dispatch_cells(struct compilation *compilation, const struct context *context);
// A bit for each section that differs.
unsigned compilation_differences(const struct compilation *left, const struct compilation *right);
void compilation_free(struct compilation *compilation);
// Such as "GC info".
const char *section_name(enum section section);
