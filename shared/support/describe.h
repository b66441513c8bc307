// Any key or value in words, from its layout.
#pragma once

#include "shared/interface/layout.h"
#include "shared/support/buffer.h"

// Appends "name=value" for each field, on one line. Methods are named where the notes know them.
void layout_describe(struct buffer *text, const struct record_layout *record, const void *bytes, const struct map *map,
                     const struct context *context);
