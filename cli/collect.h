// What collect says when the command has ended.
#pragma once

#include "record/launch/collect.h"

// The counts by process and tier, and what went wrong.
void collect_print_summary(const struct collect *result);
// The same without the counts.
void collect_print_outcome(const struct collect *result);
// Why nothing was caught, or why it may not be the code that the user is after.
void collect_print_advice(const struct collect *result);
bool collect_save_json(const struct collect *result, const char *path, struct error *error);
