// jitrr diff: its arguments, and how each side becomes a recording.
#pragma once

#include "cli/options/comparing.h"
#include "cli/report.h"
#include "record/launch/runtime/runtime.h"
#include "replay/pool/pool.h"

struct diff_side {
    const char *operand; // a recording or an assembly; NULL when there is a command
    const char *version;
    struct runtime runtime;
    struct text_list variables; // "DOTNET_K=V"
    char *recording;            // the path of one that was made and kept, or NULL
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

// Records the command or compiles the assembly, and adds the recording to `inputs`. What went wrong, yet left a
// recording, becomes an alert.
bool diff_record(struct diff_arguments *arguments, enum side side, struct inputs *inputs, struct error *error);
