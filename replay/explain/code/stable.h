// Names and listings without what only moves from one build or run to the next.
#pragma once

#include "replay/explain/explanation.h"

// Appends the name as safe text, without the numbers that a compiler made up, as in <Sum>b__6_0 and
// <>c__DisplayClass4_0.
void stable_name_append(struct buffer *to, const char *name, size_t length);
// The same of a method's signature, or of `spelling` where the recording has none.
void stable_method_append(struct buffer *to, const struct context *context, uint64_t method, const char *spelling);
// Appends the explanation's lines. Its comments and blank lines hold nothing of the code.
void stable_listing_append(struct buffer *to, const struct explanation *explanation, const struct context *context,
                           bool with_comments);
