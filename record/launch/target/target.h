// A TARGET is what names code to compile: an assembly, a folder of build output, a project, a solution or a package.
#pragma once

#include "record/launch/compile/compile.h"
#include "record/launch/target/scratch.h"

struct target_settings {
    const char *framework;       // such as "net8.0"; NULL takes the newest that the runtime can run
    const char *runtime_version; // as typed, or NULL
    struct text_list references; // of -r
    bool lists_left_out;
    notify_function *notify;
};

// A project of a solution that is not compiled.
struct left_out {
    char *project;
    const char *reason;
    char *assembly; // its name
    struct text_list sources;
};

// What some TARGETs stand for. A zeroed one is empty.
struct target {
    struct text_list assemblies;         // to compile
    LIST(struct text_list) dependencies; // of each of those
    struct text_list symbols;            // for symbols_open
    LIST(struct left_out) left_out;      // if the settings ask; one for each framework
    struct scratch scratch;              // some of the files may lie there
    int interrupt;                       // the signal with which the user ended a build, or 0
};

// False for what should be read as recordings: a folder that holds any, and files of other kinds.
bool operand_is_target(const char *operand);
// Builds, fetches or unpacks it, if need be. `major` is that of the runtime which will compile it.
bool target_add(struct target *target, const char *operand, const struct target_settings *settings, long major,
                struct error *error);
// Builds the project or solution as it is in the working tree, and as it was where that left `revision`. Neither build
// touches the user's files. `base` stays empty when the project is new. Its files last as long as `now`.
bool target_add_against(struct target *base, struct target *now, const char *operand, const char *revision,
                        const struct target_settings *settings, long major, struct error *error);
// Adds to the symbols the assemblies that lie beside the target's and have a PDB there, as those of the projects that
// it refers to do.
void target_add_neighbours(struct target *target);
// Sets the job's assemblies and references.
void target_fill_job(const struct target *target, const struct target_settings *settings, struct compile_job *job);
void target_free(struct target *target);
