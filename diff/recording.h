// A recording that a command makes in order to read it at once.
#pragma once

#include "record/launch/collect.h"
#include "record/launch/target/scratch.h"

struct side_recording {
    // The caller sets these, and zeroes the rest.
    struct launch_settings settings; // without the shim
    warning_handler *warn;

    struct collect collect;
    char *shim;
    struct scratch scratch;
    char *folder; // NULL when the recording is kept
    char *path;
};

// With no `kept_path` the recording is temporary. End it even when this fails.
bool side_recording_begin(struct side_recording *recording, const char *kept_path, struct error *error);
// If it `is_made`, adds it to `inputs`.
bool side_recording_end(struct side_recording *recording, bool is_made, struct inputs *inputs, struct error *error);
