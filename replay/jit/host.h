// The parts of the host that a loaded JIT is given.
#pragma once

#include "replay/jit/jit.h"
#include "shared/interface/layout.h"

// library.c: loads a shared library even if it is loaded already.

// A second instance is a copy; where none can be run, it is the first. `*instance_path` lasts, and is set where another
// process must load the same instance by itself.
void *library_load_instance(const char *real_path, const char **instance_path, struct error *error);
// On Linux. When set, libraries are loaded from memory, where no tool finds a file to read symbols from.
extern bool library_hides_symbols;

// config.c: the option values that one JIT is given: the user's, the recorded ones and the environment's, by
// precedence.

// A zeroed one has no values.
struct config {
    struct buffer values; // a name and a value in turn, each terminated; the first of a name holds
    bool uses_environment;
    struct buffer sources; // all that the values were made from
    struct buffer scratch;
};

// True when the values have changed.
bool config_update(struct config *config, const struct interface_layout *layout, const struct jit_settings *settings,
                   const struct context *context);
// Makes the next update a change.
void config_invalidate(struct config *config);
// NULL when the option is not set.
const char *config_value(const struct config *config, const char *name);

// known_options.c: the options that a JIT has asked for, in this process or in its workers.

struct known_options;

struct known_options *known_options_create(struct error *error);
void known_options_add(struct known_options *known, const char *name, bool is_integer);
// As jit_option_is_suspect.
bool known_options_doubt(const struct known_options *known, const struct jit_option *option, struct buffer *why);

// slabs.c: the memory in which a JIT compiles. A process runs one compile at a time, so all its JITs share it.

// NULL when memory runs out.
void *slab_take(size_t size);
void slab_give_back(void);
// Also the slabs that an abandoned compile never gave back.
void slabs_take_back_all(void);
// The most bytes that were out at once since the last call.
size_t slabs_peak(void);

// printed_text.c: catches what JITs print. A JIT keeps the first file that it opens, so a process must not fork once it
// has compiled.

// The value for JitStdOutFile. NULL if no file can be made.
const char *printed_text_path(bool expects_text);
// Appends what was printed since the last call.
// False when some of it was lost.
bool printed_text_take(struct buffer *printed);
// The likely cause of that, and its cure.
extern const char printed_text_failure[];

// thread_stack.c: gives a compile as much stack as it had when it was recorded, so that an overflow repeats and none is
// made up. Where the context does not say, `function` runs on the caller's stack.
void run_on_recorded_stack(const struct context *context, void (*function)(void *argument), void *argument);
