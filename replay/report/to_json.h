// A result as JSON. The long arrays are written an element at a time, so memory does not grow with them.
#pragma once

#include <stdio.h>

#include "replay/compare/result.h"

enum {
    // Raised when `jitrr report` could misread an older or newer result.
    RESULT_FORMAT = 1
};

extern const char *const side_status_names[STATUS_COUNT];

// All that `jitrr report` needs to write the same reports.
bool result_write_json(FILE *stream, const struct diff_result *result, struct error *error);
// For a <script> element: no '<' appears, the details are left out, and so are the methods that a page cannot hold.
bool result_write_page_json(FILE *stream, const struct diff_result *result, struct error *error);
