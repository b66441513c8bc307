// Turns what the processes of a command record into one collection.
#pragma once

#include "record/launch/command_run.h"
#include "shared/collection/merge.h"

struct collect {
    // The caller sets these, and zeroes the rest.
    const struct launch_settings *settings;
    const char *output;
    warning_handler *warn;

    struct buffer uncompiled; // for NOTE_UNCOMPILED; it may be added to until the end
    struct command_run run;
    struct recording recording;
    bool ended; // its facts could be read
    bool saved; // the output was written
    struct merge_counts merged;
    struct string_table unmatched; // entries of the allow list that covered no compile
};

// All the steps below. False unless the output holds the whole of what the command compiled, whatever its status.
bool collect_command(struct collect *collect, char *const *command, struct error *error);

// Checks what should not be found out after a long run, and makes the recording.
bool collect_begin(struct collect *collect, struct error *error);
struct text_list collect_environment(const struct collect *collect);
// False when the command could not be started, and the recording is then removed.
bool collect_run(struct collect *collect, char *const *command, struct error *error);
// After the command. On failure the recording's directory stays.
bool collect_end(struct collect *collect, struct error *error);
// Whether a write failed, or a context was lost otherwise.
bool collect_had_failure(const struct collect *collect);
bool collect_kept_to_runtime(const struct collect *collect, struct error *error);
void collect_free(struct collect *collect);

// Whether an output that is no collection could be written now. NULL can.
bool output_is_writable(const char *path, struct error *error);
