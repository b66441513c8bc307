// What the shim's files offer each other.
#pragma once

#include <limits.h>

#include "record/guest/log/recorder.h"
#include "shared/base/system.h"

// Of the JITs of crossgen2 and ilc, such as libclrjit_universal_arm64_x64.so. The last word is where they run.
#define CROSS_JIT_PREFIX LIBRARY_PREFIX "clrjit_"

// A JIT library that the shim has loaded.
struct real_jit {
    void *library;
    const char *path; // kept by the loader
    void (*startup)(struct jit_host *host);
    struct jit_compiler *(*get_compiler)(void);
    // Known once it is started.
    struct jit_compiler *compiler;
    struct guid guid;
};

// exported_jit.c. Call one of these before the runtime calls jitStartup.

// `path` is the runtime's own JIT. False when it does not load, which the runtime should find out for itself.
bool pose_as_library(const char *path);
void pose_as_linked_jit(const struct guid *guid);

// compiles.c

// Takes its settings from the environment. Returns NULL on failure.
const struct recorder_setup *compiles_start(const struct real_jit *jit, const struct real_jit *good_jit,
                                            const struct jit_host *host, enum architecture architecture,
                                            struct error *error);
void compiles_set_target_os(uint32_t os);
// For the end of the process, while its other threads still run.
void compiles_finish(void);

// precompiled.c. What DllGetClassObject gives the runtime.
void *precompiled_profiler_factory(void);

// single_file.c. Call these before the runtime loads its JIT.

// True when the shim is to answer the next request for a JIT.
bool single_file_enter(void);
// A single-file app hands the request on to its children.
void single_file_drop_inherited_request(void);

// What each system has in its own folder.

// Call it once the runtime has its own handlers, as it has when it starts the JIT.
void crash_install_handlers(const struct real_jit *jit);
// For a host that has loaded the shim as its JIT of its own accord. It may call pose_as_library. Returns whether there
// is a recording to join.
bool pose_as_chosen_jit(void);
// Whether the runtime is part of the program.
bool single_file_detect(void);
// Visits the parts of the program that are only read, until `visit` returns true. Returns whether it did.
bool single_file_search(bool (*visit)(struct span constants, void *state), void *state);

// entry_assembly.c

struct entry_assembly {
    char name[NAME_MAX + 1]; // the simple name, which is all that is kept of the command line
    bool is_sdk;
    enum host_kind host;
};

void entry_assembly_find(struct entry_assembly *entry);
