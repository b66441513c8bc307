// The JITs on this machine: in .NET installs, and in the runtime packs of the NuGet cache.
#pragma once

#include "replay/jit/target.h"
#include "shared/base/jit_build.h"
#include "shared/support/list.h"

struct installed_jit {
    char *path;    // the real one
    char *release; // the name of its folder, which also tells previews apart
    struct jit_build build;
};

// Newest first; of one release, that of the `dotnet` on PATH is first.
struct installed_jits {
    LIST_OF(struct installed_jit);
};

// The runtimes' own.
struct installed_jits installed_jits_find(void);
// Those that run here and make code for `target`, crossgen2's too.
struct installed_jits installed_jits_for(struct origin target);
void installed_jits_free(struct installed_jits *jits);

enum probe {
    PROBE_LOADED,
    PROBE_REFUSED, // jit_load would say why
    PROBE_DIED,    // it crashed or hung
};

// Loads the library in a child process, so that no JIT, however old or broken, can harm this one.
enum probe jit_probe(const char *path, struct guid *guid);
