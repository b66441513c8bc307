// Changed copies of a context.
#pragma once

#include "shared/format/context.h"
#include "shared/support/buffer.h"

// Each appends a whole context to `copy`.
void context_copy_thin(const struct context *context, struct buffer *copy);
void context_copy_with_notes(const struct context *context, const struct notes *notes, struct buffer *copy);
// After `bytes` was pointed to a copy of those at `original`, makes the notes point into it too.
void context_rebase(struct context *context, const uint8_t *original);
