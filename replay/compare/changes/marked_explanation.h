// The explanations of a pair of compiles, and what sets them apart.
#pragma once

#include "replay/explain/sources.h"
#include "replay/result/result.h"

// Hashes by which a callee or a type is known again in another recording. 0 when it has no name.
struct mark {
    uint64_t whole;
    uint64_t member; // of a method's own name, which an override shares with its declaration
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

// In a worker: appends the marks to the packed explanation that `packed` holds from `start`.
void marks_append(struct buffer *packed, size_t start, const struct context *context);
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
};

// sites.c

// `refusals` has, by callee, why the diff first refused to inline it.
void explained_pair_find_sites(struct explained_pair *pair, const struct string_table *refusals);

// change.c

// For a call, `was` is what the other side has in its place: "inlined" or "direct".
void explained_pair_add_site(struct explained_pair *pair, enum side side, const struct site *site, const char *was);

// causes.c

// What is known of the two sides of `jitrr diff`, beyond one pair.
struct circumstances {
    bool jit_differs;           // or its options, or the processor's features
    bool same_program;          // every assembly that both sides have is one build
    struct string_table edited; // the marks of the paired methods whose IL differs
};

// After the sites. With no circumstances, the sides are one context.
void explained_pair_find_causes(struct explained_pair *pair, const struct circumstances *circumstances, enum tier tier,
                                bool initializes_otherwise);
// Adds the method to those that were edited.
void circumstances_add_edit(struct circumstances *circumstances, uint64_t mark);

// annotations.c

// The inline tree as text, and the source lines among the instructions: see struct difference.
json_t *annotations_json(const struct marked_explanation *marked, const struct context *context,
                         struct symbols *symbols);
