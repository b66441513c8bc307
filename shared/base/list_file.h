// Lists as people save them: of context numbers, methods or identities.
#pragma once

#include <stddef.h>

#include "shared/base/error.h"

// `line` is UTF-8 and not empty, has no blanks at its ends, and may be changed. Comments are the taker's to know.
typedef bool list_line_taker(void *state, char *line, struct error *error);

// The file is UTF-8 or UTF-16, with any line ends. The error names it, and the line that `take` refused.
bool list_file_read(const char *path, list_line_taker *take, void *state, struct error *error);
// Replaces UTF-16, which PowerShell's `>` writes. The bytes are from malloc, and have a terminator after them.
bool text_to_utf8(char **bytes, size_t *size, struct error *error);
