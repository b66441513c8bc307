// The parts of summary.md that quote text from a collection, which must stay text.
#pragma once

#include <stdio.h>

#include "replay/compare/result.h"

// GitHub takes a comment of at most 65,536 characters.
enum {
    LEADERS_SHOWN = 10,
    TEXT_LIMIT = 200,
    COMMAND_LIMIT = 1000,
};

enum markdown_place {
    IN_TEXT,
    IN_TABLE,
};

// At most `limit` bytes of the text.
void markdown_code(FILE *stream, const char *text, size_t limit, enum markdown_place place);
// `opening` and the first few texts, or nothing for an empty list.
void markdown_list(FILE *stream, const char *opening, const struct text_list *list);
// Diffs of a few listings, which must be in `folder`.
void markdown_examples(FILE *stream, const struct diff_result *result, const char *folder);
