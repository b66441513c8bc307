// A .NET runtime that the user chose, which need not be installed.
#pragma once

#include "record/launch/recording.h"
#include "shared/dotnet/nuget.h"

// The paths are real ones.
struct runtime {
    char *version; // exact
    char *root;
    char *host; // its `dotnet`
    char *framework;
    char *web_framework; // ASP.NET Core's folder, or NULL
};

// Such as "9.0.23", or a major such as "9" for the newest that is installed or can be fetched.
bool runtime_is_version(const char *text);
bool runtime_is_supported(const char *version);
// Gives a root in the cache that holds this version and no other. With NULL it gives the newest install as it is.
bool runtime_prepare(struct runtime *runtime, const char *version, notify_function *notify, struct error *error);
void runtime_free(struct runtime *runtime);

// False, with the reason, when the library is a release of another major version. `jit` may be NULL.
bool runtime_takes_jit(const struct runtime *runtime, const char *jit, struct error *error);
// After a command. False, with the reason, when its app ran on another runtime or on none.
bool runtime_was_used(const struct runtime *runtime, const struct recording *recording, struct error *error);
