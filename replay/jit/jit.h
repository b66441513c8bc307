// A JIT library, loaded with no runtime behind it, and the host that gives it options and memory.
#pragma once

#include "shared/format/context.h"
#include "shared/format/origin.h"
#include "shared/support/parcel.h"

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

// The options may change between compiles. Of two with one name and force, the later holds.
struct jit_settings {
    LIST(struct jit_option) options;
    bool ignore_recorded;
    bool use_environment; // DOTNET_ and COMPlus_ variables, after everything else
    bool print_directly;  // leaves the JIT's output uncaptured, so that it shows under a debugger and before a crash
    bool break_on_assert; // stops in the debugger while the JIT is still on the stack
    enum listing_mode listing;
    bool reports_metrics;  // asks a JIT that keeps its metrics to itself by default
    bool steadies_guard;   // answers with steady_stack_guard()
    bool ignores_subjects; // explains a context as if it predated FEATURE_SUBJECTS, for comparing with one that does
    const struct string_table *own_assemblies; // whose inlinees are explained as a method's own code; may be NULL
};

// Adds "NAME=VALUE". False when it is not of that form.
bool jit_settings_add(struct jit_settings *settings, const char *text, bool forced);
// A copy with more options, whose texts it only borrows: the caller frees its list alone.
struct jit_settings jit_settings_with(const struct jit_settings *settings, const struct jit_option *more, size_t count);
// Drops the options that were added after the first `count`.
void jit_settings_truncate(struct jit_settings *settings, size_t count);
void jit_settings_free(struct jit_settings *settings);
void jit_settings_carry(struct parcel *parcel, const struct jit_settings *settings);
// The value of the last option of that name, or NULL.
const char *jit_settings_find(const struct jit_settings *settings, const char *name);
// Whether any of the options makes listings, dumps or the like.
bool jit_settings_make_output(const struct jit_settings *settings);
// The flags that the runtime gives a JIT, with `alt_jit_flag` set or cleared as a forced AltJit option says.
uint64_t jit_settings_apply_alt_jit(const struct jit_settings *settings, uint64_t flags, uint64_t alt_jit_flag);
// The value of DOTNET_name, else of COMPlus_name, or NULL.
const char *jit_environment_value(const char *name);

// Loading one file twice gives two independent instances.
struct jit *jit_load(const char *path, struct error *error);
// It is loaded again where it arrives. If that fails, the process ends.
void jit_carry(struct parcel *parcel, struct jit **jit);
// What it says that it makes code for, such as "universal-arm64". "" if it does not say.
void jit_target(const struct jit *jit, char text[TARGET_TEXT_SIZE]);
const struct guid *jit_guid(const struct jit *jit);
// Whether the JIT would ignore or misread the option. If so, appends a sentence that says why, with the nearest real
// name. Ask after the compiles: what a JIT reads in a worker counts too.
bool jit_option_is_suspect(const struct jit *jit, const struct jit_option *option, struct buffer *why);

// What JITs in this process are told from now on when they ask for the context's number, as dumps and time logs do.
void jit_set_context_number(uint64_t number);
// Readies the JIT for one compile. It reads its options again when they differ from those of the last compile.
struct jit_compiler *jit_begin_compile(struct jit *jit, const struct jit_settings *settings,
                                       const struct context *context);
// Takes back the JIT's memory, even from an abandoned compile, and appends whatever it printed to `printed`.
// False when some of that was lost.
bool jit_end_compile(struct buffer *printed);
