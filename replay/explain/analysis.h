// One explanation in the making.
#pragma once

#include "replay/explain/code/block_moves.h"
#include "replay/explain/code/handles.h"
#include "replay/explain/il/matching.h"
#include "replay/explain/paths/paths.h"

// What the code shows of one of the trace's sites.
struct site_facts {
    bool has_direct_call;
    bool has_indirect_call;
    bool may_have_indirect_call;
    bool is_claimed;
    struct profile profile;
};

// A number that the runtime chose, and that only its use tells from a constant of the program.
struct small_number {
    enum {
        SMALL_NONE,
        SMALL_RESULT,       // what the instruction leaves in its register
        SMALL_DISPLACEMENT, // in its brackets
        SMALL_OPERAND,      // its last
        SMALL_ZERO_OFFSET,  // that a copy of a register leaves unsaid
    } place;
    struct subject subject;
};

struct sample_counts {
    uint64_t own;
    uint64_t in_callees;
};

// Zero it once and reuse it.
struct analysis {
    const struct compilation *compilation;
    struct trace trace;
    struct listing listing;
    struct statements statements;
    struct handles handles;
    struct matching matching;
    struct site_origins origins; // of the calls and the allocations
    struct paths paths;
    LIST(struct site_facts) facts;
    struct block_moves moves;
    struct string_table helper_names;
    struct string_table slots;          // of the frame, with the constant that each holds; empty until one is needed
    LIST(const char *) helpers;         // that each instruction calls, or ""
    LIST(struct sample_counts) samples; // of each instruction
    LIST(struct frame) frames;
    LIST(struct site) sites;
    LIST(struct seen_target) targets;
    LIST(struct small_number) small_numbers; // of each instruction
    struct buffer line_texts;
};

static inline uint32_t analysis_frame_of(const struct analysis *analysis, uint32_t node)
{
    return node != NONE ? analysis->statements.nodes.items[node].frame : NO_FRAME;
}

// Fills in `sites` with what the listing says. A call through a register has DISPATCH_POINTER.
void analysis_find_sites(struct analysis *analysis);
// Its parts. What is added lasts until the next is.
struct site *analysis_add_site(struct analysis *analysis, enum site_kind kind, uint32_t instruction);
// `made_for` is the class that a helper of ReadyToRun code was made for, or 0.
void analysis_read_helper(struct analysis *analysis, uint32_t call, uint64_t made_for);
void analysis_find_costs(struct analysis *analysis);
// Sets `share`, `turn` and `like_before`, once the sites are in order.
void analysis_weigh_sites(struct analysis *analysis);
// Whether the framework throws with this method for an index or a range.
bool throws_for_range(const char *method);
bool is_of_lock_class(const char *method);
// Adds what the IL says, and completes `facts`, which must have their profiles. The places name nodes.
void analysis_place_sites(struct analysis *analysis);
// Its last parts.
void analysis_mark_slow_copies(struct analysis *analysis);
void analysis_place_costs(struct analysis *analysis);
// Parts of that. These two add a generic lookup or a class_init, and the suspects for such kinds, to the matching.
void analysis_seek_subject(struct analysis *analysis, uint32_t number);
void analysis_suspect_tokens(struct analysis *analysis, unsigned kinds);
// Once the costs are matched.
void analysis_place_hoisted(struct analysis *analysis);
// Sets the sites' `merged`, and adds the operations that this finds to `origins`.
void analysis_count_merged(struct analysis *analysis);
// After that, sets their `twins`.
void analysis_find_twins(struct analysis *analysis);
// Sets the frames' `spared`.
void analysis_find_spared(struct analysis *analysis);
// Sets the sites' `targets`, once they have their paths.
void analysis_find_targets(struct analysis *analysis);
// See method_key. 0 when the method's definition was not recorded.
uint64_t analysis_key_of(const struct analysis *analysis, uint64_t method);
// Fills in `samples`, and those of the frames and the sites. Returns their sum. `notes` may be NULL, for none.
struct sample_counts analysis_spread_samples(struct analysis *analysis, const struct notes *notes);
// Whether one of the trace's sites became a test with two arms.
bool analysis_is_guarded(const struct analysis *analysis, uint32_t site);
// 0 when the instruction has no relocation.
uint64_t relocation_target(const struct analysis *analysis, const struct machine_instruction *it);
// Where a call goes, or 0 when the code does not say.
uint64_t call_target(const struct analysis *analysis, uint32_t call);
// The method of an interface call in shared generic code, or 0. The helpers must have been read.
uint64_t analysis_looked_up_callee(const struct analysis *analysis, uint32_t call);
// Fills in `small_numbers`. The sites must be placed.
void analysis_find_small_numbers(struct analysis *analysis);
// Gives the lines, which must have their sites, their constants, notes and named texts. Returns explanation.handlers.
const char *analysis_name_lines(struct analysis *analysis);
// Appends explanation.handlers.
void analysis_describe_handlers(struct analysis *analysis, struct buffer *text);
