// Names and listings without what only moves from one build or run to the next.
#pragma once

#include "replay/explain/explanation.h"
#include "shared/support/stable_name.h"

// As stable_name_append, of a method's signature, or of `spelling` where the recording has none.
void stable_method_append(struct buffer *to, const struct context *context, uint64_t method, const char *spelling);
// Appends the explanation's lines, with names for numbers. Without comments it is for comparing, and also leaves out
// what follows from how many bytes such a number takes: padding, the reach of jumps, and the numbers of labels.
void stable_listing_append(struct buffer *to, const struct explanation *explanation, const struct context *context,
                           bool with_comments);
// In a worker: equal for two compiles that differ only in the numbers that the runtime chose. `explanation` is the
// context's under these settings, with its lines.
uint64_t stable_code_hash(const struct chosen_jit *jit, const struct jit_settings *settings,
                          const struct context *context, const struct explanation *explanation);
// The bytes that align its loops, which that hash leaves out.
uint32_t explanation_padding(const struct explanation *explanation);
