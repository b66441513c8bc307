// What bisect needs from a runtime: to run the command with an allow list, and to learn what was compiled.
#pragma once

#include "bisect/search.h"
#include "bisect/trial.h"
#include "record/launch/runtime/runtime.h"
#include "shared/support/list.h"

// The methods that trials have logged are a string_table of lines for an allow list. This is the value of a row.
struct method {
    bool suspect;      // allowing it changed how it was compiled
    int open_compiles; // begun and never ended, in the last run
    // A run that keeps its evidence may learn these, which the target owns. Otherwise they are NULL.
    const char *name; // where its line is not one
    const char *assembly;
};

// Finds the method, or adds it.
struct method *methods_add(struct string_table *methods, const char *name);

// An environment variable that steers the runtime. A list of them ends with a NULL name.
struct setting {
    const char *name;
    const char *value;
    const char *turns_off; // such as "loop cloning"
};

// Whose contexts a run keeps, where the target has such a thing.
enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_ALLOWED,
    EVIDENCE_REFUSED,
};

struct run_plan {
    const struct trial_rules *rules;
    const char *allow_list; // an absolute path; NULL allows everything
    const struct setting *settings;
    enum evidence evidence;
    bool without_good_jit; // what is not allowed is left unoptimised after all
};

// Of the JIT itself, rather than of its code.
enum jit_fault {
    FAULT_NONE,
    FAULT_CRASH,
    FAULT_ENDLESS, // it had long been in one compile when the run timed out or was killed
};

struct observation {
    bool obeyed;          // some process took the allow list and wrote the log
    bool escaped;         // some process is known not to have
    size_t suspects;      // compiles that the allow list could have changed
    enum jit_fault fault; // only a run that keeps its evidence can tell
    const char *fault_in; // the method, or NULL
    char release[32];     // of the runtime, or of crossgen2 or ilc
    bool brings_runtime;  // so that only its JIT can be exchanged
    char remark[640];     // something about the run that helps to explain a verdict, or ""
};

// What the runs that kept evidence left behind. A path is NULL when there is no such file.
struct kept_evidence {
    char *allowed; // a collection
    char *refused;
    char *jit; // the library that compiled the allowed methods
};

struct target {
    // Runs the command once, and adds what it compiled to `methods`. `seen` starts zeroed.
    bool (*run)(struct target *target, const struct run_plan *plan, struct string_table *methods, struct trial *trial,
                struct observation *seen, struct error *error);
    void (*free)(struct target *target);
    // Added one after another to bring precompiled code within the allow list's reach. With the first, none runs.
    const struct setting *fallbacks;
    // Each turns one optimisation off. They may be unknown until a failing run has kept its evidence.
    const struct setting *switches;
    struct kept_evidence evidence;
    bool has_good_jit;
};

// `directory` is for scratch files. Each returns NULL on failure.

// Ruby's ZJIT, which has an allow list and a log of its own.
struct target *zjit_target(const char *directory, struct error *error);

// What the allow list decides.
enum dotnet_code {
    CODE_JITTED,      // which methods a runtime's JIT optimises
    CODE_AOT,         // which methods crossgen2 and ilc optimise
    CODE_SELF_JUMPS,  // the same, and the others throw where ilc has left a jump to itself
    CODE_PRECOMPILED, // which methods run their ReadyToRun code
};

// The first three may be NULL, and must outlive the target. The paths are absolute.
struct dotnet_settings {
    const struct runtime *runtime;
    const char *jit;      // replaces the runtime's own
    const char *good_jit; // compiles the methods that are not allowed
    enum dotnet_code code;
};

// .NET, with the shim as its allow list and log.
struct target *dotnet_target(const char *directory, const struct dotnet_settings *settings, struct error *error);
// Those that the library has. The caller frees the list.
struct setting *dotnet_switches(const char *jit);

// dotnet_names.c

// As an allow list spells it. The caller frees it.
char *dotnet_as_listed(const char *text);
// Gives the methods that have a context in the collection their names and assemblies, kept in `texts`.
bool dotnet_name_methods(const char *collection, struct string_table *methods, struct string_table *texts,
                         struct error *error);
