// A recording that a command makes in order to read it at once.
#pragma once

#include "record/launch/compile/compile.h"
#include "record/launch/target/target.h"

struct side_recording {
    // The caller sets these, and zeroes the rest.
    struct launch_settings settings; // without the shim
    warning_handler *warn;

    struct collect collect;
    char *shim;
    char *folder; // NULL when the recording is kept
    char *path;
};

// With no `kept_path` the recording is temporary. End it even when this fails.
bool side_recording_begin(struct side_recording *recording, const char *kept_path, struct error *error);
// Records the target's assemblies and what they call. The job has its timeout and `notify`.
bool side_recording_compile(struct side_recording *recording, struct compile_job *job, struct target *target,
                            const struct target_settings *settings, struct error *error);
// If it `is_made`, adds it to `inputs`.
bool side_recording_end(struct side_recording *recording, bool is_made, struct inputs *inputs, struct error *error);

// For a compile_job's on_progress.
void show_compile_progress(size_t done, size_t methods);
