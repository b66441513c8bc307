// The environment that puts a command under the shim.
#pragma once

#include "record/launch/runtime/runtime.h"
#include "shared/format/filter.h"
#include "shared/support/environment.h"

// Zero is the default of each. Paths are absolute, since the command may change its directory.
struct launch_settings {
    const char *shim;              // from launch_find_shim
    const struct runtime *runtime; // for the apps; otherwise each finds its own
    char *const *variables;        // more "NAME=value", then NULL
    const struct filter *filter;
    bool thin;
    bool lean;
    bool keep_duplicates;
    bool all_methods; // turns ReadyToRun and tiering off
    bool aot;         // records crossgen2 and ilc instead of runtimes
    bool no_contexts; // count, log and steer compiles, but write no context
    uint64_t max_size;
    const char *jit;      // a library to use instead of each runtime's own
    const char *good_jit; // compiles what the allow list leaves out
    const char *allow_list;
    const char *compiled_log;
    enum sampler_mode sample;
    uint64_t sample_after_ms;
};

// A file in a folder of this installation, such as bin. The caller frees it. NULL on failure.
char *launch_find_beside(const char *folder, const char *name, struct error *error);
// The same for lib/jitrr.
char *launch_find_installed(const char *name, struct error *error);

// This process's environment, plus what records into `recording`. What the user loads into programs is kept.
struct text_list launch_environment(const struct launch_settings *settings, const struct recording *recording);
// Replaces the assemblies of its filter.
void launch_record_only(struct text_list *environment, const struct text_list *assemblies);
// Only the variables that record into `directory`, for a program that no launcher attends.
struct text_list launch_variables(const struct launch_settings *settings, const char *directory);

// way_in.c, of each system: how the shim gets into a process.

extern const struct way_in {
    const char *variable; // the list that names the shim
    char separator;       // in it
    const char *shell;    // the one that its users have
    const char *advice;   // a sentence for one whose .NET process was not reached
} way_in;

// The shim of this installation, by a path that the list can hold. The caller frees it. NULL on failure.
char *launch_find_shim(struct error *error);
bool way_in_takes_path(const char *shim, struct error *error);
// The first keeps what the list has. The second is for a process whose environment is not known.
void way_in_open(struct text_list *environment, const struct launch_settings *settings);
void way_in_describe(struct text_list *environment, const struct launch_settings *settings);
// The name of a variable that keeps the shim out, or NULL.
const char *way_in_obstacle(const struct text_list *environment);
// The command, with whatever the environment cannot do for it.
struct text_list way_in_command(const struct launch_settings *settings, char *const *command);
