// Words for people.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "shared/base/bytes.h"
#include "shared/support/buffer.h"

// Takes a terminated text off the start of `from`, or a name and its value. False when none is left.
bool text_take(struct span *from, const char **text);
bool text_take_pair(struct span *from, const char **name, const char **value);

// Text from a collection must stay text: control characters and invalid UTF-8 become \xNN.
void text_append_safe(struct buffer *to, const char *text, size_t length);
void text_print_safe(FILE *stream, const char *text);
// The caller frees these.
char *safe_copy(const char *text) __attribute__((returns_nonnull));
char *safe_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0), returns_nonnull));
// Here line ends and tabs are kept.
void text_append_safe_lines(struct buffer *to, const char *text, size_t length);
void text_print_safe_lines(FILE *stream, const char *text, size_t length);
// In double quotes, as safe text. A terminator at the end is left out.
void text_append_quoted_utf16(struct buffer *to, struct span text);
json_t *json_safe_text(const char *text);
// `text` is safe already. It is quoted if need be, and never left to start a formula.
void csv_print_cell(FILE *stream, const char *text, bool always_quote);

// The place of `text` among the names, or `count`.
unsigned text_index(const char *text, const char *const *names, unsigned count);
// The candidate that `word` is probably a typo of, or NULL. Letter case is ignored.
const char *text_nearest(const char *word, const char *const *candidates, size_t count);
// Upstream's tools take a switch for the first of `names` that it is a prefix of, in any letter case, and "?" for
// "help". `name` has no dashes, and is returned when nothing fits.
const char *text_expand_switch(const char *name, const char *const *names, size_t count);
