// Fetches released packs. `dotnet` does the work, so the user's feeds, proxies and signature checks all apply.
#pragma once

#include "shared/base/error.h"

#define RUNTIME_PACK "Microsoft.NETCore.App.Runtime.linux-x64"

// Tells the user something, as cli_message does.
typedef void notify_function(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The NuGet cache. The caller frees it. NULL for a user who has no home.
char *nuget_packages_folder(void);
// Restores a package into it. `version` is exact.
bool nuget_fetch(const char *package, const char *version, struct error *error);
