// A recording of a TARGET's assemblies and of what they call, made or taken from the cache.
//
// The framework's methods are the same for every program. So they are kept apart from the recording, already explained,
// and those that the cache has are not compiled again.
#pragma once

#include "diff/recording.h"
#include "record/launch/compile/compile.h"
#include "record/launch/target/target.h"
#include "replay/explain/calls/framework.h"
#include "replay/pool/pool.h"

struct target_recording {
    // The caller sets these, and zeroes the rest.
    struct side_recording side;
    struct compile_job *job; // with `notify`
    struct target *target;
    const struct target_settings *settings;
    const struct pool_options *limits; // its workers and timeout
    struct inputs *inputs;             // to which the recording is added
    const char *name;                  // for errors; may be NULL
    const char *kept_path;             // may be NULL
    bool uses_cache;
    struct framework *framework; // zeroed; or NULL, for a recording that holds all. It may become NULL, or another's

    bool has_key;
    struct identity key;
    struct buffer outcome; // see struct outcome_head
    bool is_cached;
};

// Makes one recording, or two at once.
bool target_recordings_make(struct target_recording *recordings, size_t count, struct error *error);

// For a compile_job's on_progress.
void show_compile_progress(size_t done, size_t methods);
