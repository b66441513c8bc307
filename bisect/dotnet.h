// The .NET JIT, with the shim as its allow list and log.
#pragma once

#include "bisect/target.h"

// What the runs that kept evidence left behind. A path is NULL when there is no such file.
struct dotnet_evidence {
    char *allowed; // a collection
    char *refused;
    char *jit; // the library that compiled the allowed methods
};

// `directory` is for scratch files. `jit` replaces the runtime's own, and `good_jit` compiles the methods that are not
// allowed; either may be NULL. The paths are absolute and must outlive the target. NULL on failure.
struct target *dotnet_target(const char *directory, const char *jit, const char *good_jit, struct error *error);
const struct dotnet_evidence *dotnet_evidence(const struct target *target);

// Defined in dotnet_switches.c.
extern const struct setting dotnet_switches[];
