// A JIT library, loaded with no runtime behind it, and the host that gives it options and memory.
#ifndef JITRR_REPLAY_JIT_H
#define JITRR_REPLAY_JIT_H

#include "shared/context.h"

struct jit;
struct jit_compiler;

struct jit_option {
    const char *name; // without DOTNET_
    const char *value;
    bool forced; // beats the recorded value, which beats an option that is not forced
};

enum listing_mode {
    LISTING_NONE,
    LISTING_PLAIN,
    LISTING_DIFFABLE,
};

struct jit_settings {
    const struct jit_option *options;
    size_t option_count;
    bool ignore_recorded;
    bool use_environment; // DOTNET_ and COMPlus_ variables, after everything else
    enum listing_mode listing;
};

// Loading one file twice gives two independent instances.
struct jit *jit_load(const char *path, struct error *error);
const struct guid *jit_guid(const struct jit *jit);

// Readies the JIT for one compile. It reads its options again when they differ from those of the last compile.
struct jit_compiler *jit_begin_compile(struct jit *jit, const struct jit_settings *settings,
                                       const struct context *context);
// Takes back the JIT's memory, even from an abandoned compile, and appends whatever it printed to `printed`.
void jit_end_compile(struct jit *jit, struct buffer *printed);

#endif
