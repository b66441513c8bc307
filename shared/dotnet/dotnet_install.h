// The .NET installs on this machine.
#pragma once

#include <stdbool.h>

#include "shared/base/system.h"
#include "shared/support/string_table.h"
#include "shared/support/text_list.h"

#define DOTNET_PROGRAM "dotnet" PROGRAM_SUFFIX
#define BASE_FRAMEWORK "Microsoft.NETCore.App"

// Where one may be: beside each `dotnet` on PATH, in DOTNET_ROOT and in the usual folders, in that order.
struct string_table dotnet_roots(void);
// The first `dotnet`, and the first that has an SDK; or NULL. The caller frees it.
char *dotnet_program(void);
char *dotnet_with_sdk(void);
// For a command of the SDK whose output jitrr reads.
void dotnet_prepare_for_reading(struct text_list *environment);
// `inside` in the user's home, or NULL for a user who has none. The caller frees it.
char *home_path(const char *inside);
// Likewise, in what jitrr keeps between runs.
char *cache_path(const char *inside);

// Such as "10.0.0" or "10.0.0-rc.2.25502.107".
bool version_is_exact(const char *text);
// Such as "10".
bool version_is_major(const char *text);
// "10.0.0" is newer than "10.0.0-rc.2".
bool version_is_newer(const char *left, const char *right);
long version_major(const char *version);
