// From the way a user names a JIT, or from a recording, to a library.
#pragma once

#include "replay/jit/jit.h"
#include "shared/base/jit_build.h"
#include "shared/interface/layout.h"
#include "shared/support/nuget.h"

// `name` is a library, its folder, or a version. A version that is not installed is fetched, after saying so.
// Returns the real path, which the caller frees, or NULL.
char *jit_locate(const char *name, notify_function *notify, struct error *error);

struct chosen_jit {
    const char *name;   // as for jit_locate, or NULL for the default
    bool is_distrusted; // a local build is first started in a child process, in case it crashes
    // jit_choose fills in the rest.
    char *path;
    struct jit_build build;
    const char *reason; // why it is the default, such as "the build that made the recording"; NULL if it was named
    struct jit *jit;
};

// Finds and loads a JIT. The default is the installed build that `notes` name, else the newest with their GUID.
// With no notes it is the newest that this program can drive.
bool jit_choose(struct chosen_jit *chosen, const struct notes *notes, notify_function *notify, struct error *error);
// False when the JIT has another GUID. The error names both versions.
bool chosen_jit_fits(const struct chosen_jit *chosen, const struct interface_layout *layout, struct error *error);
// Appends, for example, "10.0.12 (/path/libclrjit.so), the build that made the recording".
void chosen_jit_describe(const struct chosen_jit *chosen, struct buffer *text);
