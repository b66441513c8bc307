// jitrr diff: makes a recording of each side, and compares the two.
#pragma once

#include "record/launch/runtime/runtime.h"
#include "record/launch/target/target.h"
#include "replay/compare/builds/catalog.h"

struct diff_side {
    const char *operand; // a recording or a TARGET; NULL when there is a command
    const char *version;
    struct text_list variables; // "DOTNET_K=V"
    char *kept_path;            // where the recording that is made stays, or NULL
    struct runtime runtime;
    struct framework framework;
    bool is_recording;
    struct target target; // empty on the diff side if it is the base's
};

struct diff_job {
    struct diff_side sides[SIDE_COUNT];
    struct listed_methods listed[SIDE_COUNT];
    char **command;
    const char *revision; // of --against
    struct target_settings targets;
    bool all_methods;
    bool takes_no_shortcuts;
    bool no_samples;
    struct pipeline pipeline; // as for recordings_compare; its limits have the filter
    warning_handler *warn;
    int interrupt; // the signal with which the user ended a recording, or 0
};

// Prepares the runtimes, and builds or fetches the TARGETs.
bool diff_job_prepare(struct diff_job *job, struct error *error);
// After that. What went wrong with a side, yet left a recording, becomes an alert. The JITs are zeroed.
enum pool_ending diff_job_run(struct diff_job *job, struct chosen_jit jits[SIDE_COUNT], struct error *error);
void diff_job_free(struct diff_job *job);
