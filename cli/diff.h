// jitrr diff: its arguments, and how each side becomes a recording.
#pragma once

#include "cli/comparing.h"
#include "cli/report.h"
#include "replay/pool/pool.h"

struct diff_side {
    const char *operand; // a recording or an assembly; NULL when there is a command
    const char *runtime;
    struct text_list variables; // "DOTNET_K=V"
    char *recording;            // that was made, or NULL
};

struct diff_arguments {
    struct diff_side sides[SIDE_COUNT];
    char **command;
    struct buffer references; // of `char *`, like the next
    struct buffer symbols;
    bool all_methods;
    bool no_samples;
    bool keeps_recordings;
    struct pool_options limits; // its workers, timeout and filter
    struct report_files files;
    struct diff_setup *setup;
    int interrupt; // the signal with which the user ended a recording, or 0
};

// Records the command or compiles the assembly into `folder`. What went wrong, yet left a recording, becomes an alert.
bool diff_record(struct diff_arguments *arguments, enum side side, const char *folder, struct error *error);
