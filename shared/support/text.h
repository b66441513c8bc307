// Words for people.
#pragma once

#include <stddef.h>
#include <stdio.h>

#include "shared/support/buffer.h"

// Text from a collection must stay text: control characters and invalid UTF-8 become \xNN.
void text_append_safe(struct buffer *to, const char *text, size_t length);
void text_print_safe(FILE *stream, const char *text);
// The same, but line ends and tabs are kept.
void text_print_safe_lines(FILE *stream, const char *text, size_t length);

// The candidate that `word` is probably a typo of, or NULL. Letter case is ignored.
const char *text_nearest(const char *word, const char *const *candidates, size_t count);
