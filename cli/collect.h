// What collect says when the command has ended.
#pragma once

#include "record/launch/launch.h"
#include "shared/collection/merge.h"

struct collect_result {
    const struct launch_settings *settings;
    const struct recording *recording;
    const char *output;
    bool saved; // the output was written
    struct merge_counts merged;
    int exit_status; // of the command
};

// The counts by process and tier, and what went wrong.
void collect_print_summary(const struct collect_result *result);
// Whether a write failed, or a context was lost otherwise.
bool collect_had_failure(const struct recording *recording);
// Why nothing was caught, or why it may not be the code that the user is after.
void collect_print_advice(const struct collect_result *result);

bool collect_save_json(const struct collect_result *result, const char *path, struct error *error);
