// From the way a user names a JIT, or from a recording, to a library.
#pragma once

#include "replay/jit/jit.h"
#include "replay/jit/target.h"
#include "shared/base/jit_build.h"
#include "shared/dotnet/nuget.h"
#include "shared/interface/layout.h"
#include "shared/support/files.h"
#include "shared/support/list.h"

// `name` is a library, its folder, a version or a major. What is not installed is fetched, after saying so.
// Returns the real path of the JIT for this machine, which the caller frees, or NULL.
char *jit_locate(const char *name, notify_function *notify, struct error *error);

// All that decides which JIT a context gets. It has no padding.
struct jit_need {
    struct guid guid;
    struct jit_build recorder; // zeros when a JIT is named
    struct origin target;      // its architecture, system and host alone
};

// The JIT of one side of a run. Where the contexts need several, it is the first of a list.
struct chosen_jit {
    const char *name;   // as for jit_locate, or NULL for the default
    bool is_distrusted; // a local build is first started in a child process, in case it crashes
    // Optional, as superpmi's -target: the architecture that the JIT and the contexts must be for.
    const enum architecture *architecture;
    bool is_alternate; // it may be for another target than the contexts, as an AltJit is
    // The rest is filled in.
    char *path;
    struct file_facts file; // as it was before it was loaded
    struct jit_build build;
    char target[TARGET_TEXT_SIZE];
    const char *reason; // why it is the default, such as "the build that made the recording"; NULL if it was named
    struct jit *jit;
    struct chosen_jit *next;
    LIST(struct route) routes; // in the first: which JIT each need was given
};

// Sets `path` and `reason`. The default is the installed build that made the recording, else the nearest to it.
// With no `need` it is the newest that this program can drive.
bool jit_find(struct chosen_jit *chosen, const struct jit_need *need, notify_function *notify, struct error *error);

// chosen_jit.c

// Another system's JIT does not load here. The one of its release that compiles for that system stands for it.
bool chosen_jit_stands_in(const struct chosen_jit *chosen);
// Whether it is, or stands for, the build that made the context.
bool chosen_jit_is_recorder(const struct chosen_jit *chosen, const struct notes *notes);

// Finds and loads the first JIT, for no recording in particular.
bool jit_choose(struct chosen_jit *chosen, notify_function *notify, struct error *error);
// The version of a named JIT, as far as it can be told without fetching or loading it; or NULL.
const struct interface_layout *chosen_jit_likely_layout(const struct chosen_jit *chosen);
// False when the JIT has another GUID. The error names both versions.
bool chosen_jit_fits(const struct chosen_jit *chosen, const struct interface_layout *layout, struct error *error);

enum provision {
    PROVISION_KNOWN,  // as for an earlier context
    PROVISION_NEW,    // a process that was started earlier does not know it
    PROVISION_UNFIT,  // the named JIT is of another version or target, as the error says
    PROVISION_FAILED, // the error says why
};

// Finds and loads the JIT for a context, unless that was done. `layout` is the context's.
enum provision chosen_jit_provide(struct chosen_jit *first, const struct context *context,
                                  const struct interface_layout *layout, notify_function *notify, struct error *error);
// Whether a JIT that fits was provided for a context like this one.
bool chosen_jit_is_provided(const struct chosen_jit *first, const struct context *context);
// The one that was provided for the context. In a pool's job, every context has one.
const struct chosen_jit *chosen_jit_for(const struct chosen_jit *first, const struct context *context);
// Appends, for example, "10.0.12 (/path/libclrjit.so), the build that made the recording", then "; " and the next.
void chosen_jit_describe(const struct chosen_jit *chosen, struct buffer *text);
// As jit_option_is_suspect, for any JIT of the list.
bool chosen_jit_doubts_option(const struct chosen_jit *first, const struct jit_option *option, struct buffer *why);
// The first JITs of `count` sides, with their lists.
void chosen_jits_carry(struct parcel *parcel, struct chosen_jit *const *jits, size_t count);
// The libraries stay loaded.
void chosen_jit_free(struct chosen_jit *first);
