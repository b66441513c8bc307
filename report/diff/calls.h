// What diff says of new methods, and of new calls that it could not see behind.
#pragma once

#include "replay/result/result.h"
#include "report/document.h"

// Those with sites that run often.
void summarize_added(struct document *document, const struct result *result, size_t row_limit);
void summarize_allowed(struct document *document, const struct result *result);
void summarize_unfollowed(struct document *document, const struct result *result, size_t row_limit);
