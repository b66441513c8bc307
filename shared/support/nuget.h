// Fetches a released JIT. `dotnet` does the work, so the user's feeds, proxies and signature checks all apply.
#pragma once

#include "shared/base/error.h"

// Restores the runtime pack into the NuGet cache. `version` has only letters, digits, dots and hyphens.
bool runtime_pack_fetch(const char *version, struct error *error);
