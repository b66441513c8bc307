// What collect says when the command has ended.
#pragma once

#include "record/launch/collect.h"

// What was written and what went wrong, and if asked the counts by process and tier.
void collect_print_summary(const struct collect *result, bool with_counts);
// Why nothing was caught, or why it may not be the code that the user is after.
void collect_print_advice(const struct collect *result);
bool collect_save_json(const struct collect *result, const char *path, struct error *error);
