// The explanations of a pair of compiles, and what sets them apart.
#pragma once

#include "replay/compare/changes/renames.h"
#include "replay/explain/calls/reach.h"
#include "replay/explain/sources.h"
#include "replay/result/result.h"

// Hashes by which a callee or a type is known again in another recording. 0 when it has no name.
struct mark {
    uint64_t whole;
    uint64_t member;     // of a method's own name, which an override shares with its declaration
    uint64_t definition; // which all instantiations of a method share
};

// An explanation with a mark for each frame and site, by which they are matched with those of another compile.
struct marked_explanation {
    struct explanation explanation;
    struct mark *frame_marks;
    struct mark *site_marks;
    // For each frame, set by match_inlines.
    uint32_t *partners; // the same inline on the other side, or NO_FRAME
    bool *is_edited;    // its IL is not its partner's
};

// In a worker: appends the marks to the packed explanation that `packed` holds from `start`. With `renames`, they
// are those of the diff's names.
void marks_append(struct buffer *packed, size_t start, const struct context *context, const struct renames *renames);
// Of a type or a method, spelled as in definitions.h. `renames` may be NULL.
struct mark mark_of(const char *name, const struct renames *renames);
// Takes one off the front of `packed`.
bool marked_unpack(struct span *packed, struct marked_explanation *marked);
void marked_free(struct marked_explanation *marked);
void match_inlines(struct marked_explanation sides[SIDE_COUNT]);
// Whether both positions are known, and at the same distance from the start of their methods, or else from the end.
bool positions_agree(const struct marked_explanation *own, struct il_range range,
                     const struct marked_explanation *other, struct il_range theirs, bool from_end);

// Two explanations whose inlines are matched, and where their changes go.
struct explained_pair {
    struct marked_explanation sides[SIDE_COUNT];
    struct symbols *symbols; // may be NULL
    struct result *result;
    struct changes *changes;
    const struct circumstances *circumstances; // NULL when the sides are one context
};

// sites.c

// `refusals` has, by callee, why the diff first refused to inline it.
void explained_pair_find_sites(struct explained_pair *pair, const struct string_table *refusals);

// reached.c

// Of two methods with the same code. Either may be NULL.
bool callees_allocate_otherwise(const struct circumstances *circumstances, struct summary *base, struct summary *diff);

// change.c

// `through` may be NULL. For `was`, see below; other sites may have the words for a rise.
struct change change_of_site(struct result *result, struct symbols *symbols, const struct explanation *explanation,
                             const struct site *site, const struct chain *through, const char *was, enum side side);
const char *words_for_rise(enum how_often earlier, enum how_often now);
// For a call, `was` is what the other side has in its place: "inlined" or "direct". For any other site it is NULL, or
// how it rose, such as "moved into a loop".
void explained_pair_add_site(struct explained_pair *pair, enum side side, const struct site *site, const char *was);
void explained_pair_find_helpers(struct explained_pair *pair);

// allowed.c

// After the sites: takes those that a comment accepts out of the new ones.
void explained_pair_take_allowed(struct explained_pair *pair);
// Tells of the diff's comments that could not be used.
void warn_of_rules(struct setup *setup, const struct rulebook *book);

// causes.c

enum edit_flag {
    EDIT_FORCES_INLINE = 1,
    EDIT_FORBIDS_INLINE = 2,
    EDIT_OVERRIDABLE = 4,
};

// A paired method whose IL or attributes differ. Its names are the diff's.
struct edit {
    const char *name;
    struct method_definition definition;
    bool has_other_il;
    uint32_t il_sizes[SIDE_COUNT];
    uint32_t flags[SIDE_COUNT];
    uint32_t first_change; // an offset in the diff's IL
};

// What is known of the two sides of `jitrr diff`, beyond one pair.
struct circumstances {
    bool jit_differs;                   // or its options, or the processor's features
    bool framework_differs;             // the core library is another build
    bool same_program;                  // every assembly that both sides have is one build, and none is new
    bool is_whole;                      // both are compiled assemblies, and no code ran
    struct string_table edited;         // of struct edit
    struct string_table other_subjects; // the methods whose tokens stand for other things
    struct renames renames;
    struct call_graph *graphs[SIDE_COUNT];
};

// What sets two compiles apart, beyond their explanations.
struct symptoms {
    enum tier tier;
    bool initializes_otherwise; // one side checks more often whether a class is initialised
    bool declares_otherwise;
    bool has_same_code; // so only its callees differ
    bool is_swapped;    // a lambda that changed places with another
};

// After the sites. With no circumstances, the sides are one context.
void explained_pair_find_causes(struct explained_pair *pair, const struct circumstances *circumstances,
                                struct symptoms symptoms);
// It keeps the edit's pointers.
void circumstances_add_edit(struct circumstances *circumstances, const struct edit *edit);
void circumstances_add_other_subjects(struct circumstances *circumstances, const char *signature);
// NULL for a method that was not edited.
const struct edit *circumstances_find_edit(const struct circumstances *circumstances, struct mark mark);

// declarations.c

// In a worker: appends what the compile was told of declarations, under the diff's names.
void declarations_append(struct buffer *packed, const struct context *context, const struct renames *renames);
// Whether anything that both asked had another answer.
bool declarations_differ(struct span base, struct span diff);

// lost_inlines.c

// Adds to each new call what changed in its callee or its caller, and where.
void explained_pair_blame_edits(struct explained_pair *pair, const struct circumstances *circumstances);
// For a side that is not optimised, and so inlines nothing. One call of each kind stays, for a gate on calls.
void explained_pair_keep_one_lost_call(struct explained_pair *pair, enum side side);

// annotations.c

// The inline tree as text, and the source lines among the instructions: see struct difference.
json_t *annotations_json(const struct marked_explanation *marked, const struct context *context,
                         struct symbols *symbols);
