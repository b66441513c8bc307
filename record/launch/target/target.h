// A TARGET is what names code to compile: an assembly, a folder of build output, a project, a solution or a package.
#pragma once

#include "shared/dotnet/nuget.h"

struct target_settings {
    const char *framework;       // such as "net8.0"; NULL takes the newest that the runtime can run
    const char *runtime_version; // as typed, or NULL
    struct text_list references; // of -r
    notify_function *notify;
};

// What some TARGETs stand for. A zeroed one is empty.
struct target {
    struct text_list assemblies; // to compile
    struct text_list references; // assemblies and folders that they depend on
    struct text_list symbols;    // for symbols_open
    int interrupt;               // the signal with which the user ended a build, or 0
};

// False for what should be read as recordings: a folder that holds any, and files of other kinds.
bool operand_is_target(const char *operand);
// Builds, fetches or unpacks it, if need be. `major` is that of the runtime which will compile it.
bool target_add(struct target *target, const char *operand, const struct target_settings *settings, long major,
                struct error *error);
void target_free(struct target *target);
