// Any key or value in words, from its layout.
#pragma once

#include "shared/format/definitions.h"
#include "shared/interface/rows.h"
#include "shared/support/buffer.h"

// Appends "name=value" for each field, on one line. Methods are named where the notes know them.
void layout_describe(struct buffer *text, const struct record_layout *record, const void *bytes, const struct map *map,
                     const struct context *context);
// Appends the options that were set when the context was recorded: a name and a value in turn, each terminated, in
// UTF-8.
void describe_recorded_options(struct buffer *options, const struct interface_layout *layout,
                               const struct context *context);
// Appends a terminated option's name or value, with its terminator, in or from the version's own encoding.
void option_text_decode(struct buffer *to, const struct interface_layout *layout, struct span text);
void option_text_encode(struct buffer *to, const struct interface_layout *layout, const char *text);
// A literal in quotes, or the first `table_limit` bytes of a table, as safe text. Other contents get another text.
void describe_content(struct buffer *text, const struct known_content *content, size_t table_limit);
// The bytes of a static or an object. `field` is an answer of getFieldInfo; without one, in each way that makes sense.
void describe_value(struct buffer *line, struct span bytes, const struct row *field);
