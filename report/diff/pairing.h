// What diff says of the methods that it paired under another name, or could not compare.
#pragma once

#include "replay/result/result.h"
#include "report/document.h"

// After a list of which only the first `shown` items were added.
void add_rest_of_list(struct document *document, size_t count, size_t shown);
// It lists those that changed.
void summarize_not_compiled(struct document *document, const struct result *result, size_t row_limit);
void summarize_renames(struct document *document, const struct result *result, size_t row_limit);
json_t *not_compiled_json(const struct result *result);
json_t *renames_json(const struct result *result);
