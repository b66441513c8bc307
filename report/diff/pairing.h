// What diff says of the methods that it paired under another name, or could not compare.
#pragma once

#include "replay/result/result.h"
#include "report/document.h"

// It lists those that changed.
void summarize_not_compiled(struct document *document, const struct result *result, size_t row_limit);
void summarize_renames(struct document *document, const struct result *result, size_t row_limit);
json_t *not_compiled_json(const struct result *result);
json_t *renames_json(const struct result *result);
