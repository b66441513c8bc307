// The files base/CONTEXT.dasm and diff/CONTEXT.dasm of a report.
#pragma once

#include "replay/compare/result.h"

// Replaces the listings of an earlier report, and touches no other file.
bool listings_write(const struct diff_result *result, const char *folder, struct error *error);
// Appends the hunks that `diff -u` finds between two written listings: none if they are equal or it cannot be run.
void listings_diff(const char *folder, uint64_t context, struct buffer *hunks);
