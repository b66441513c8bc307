// A JIT library that the shim has loaded.
#pragma once

#include "interface/native.h"
#include "shared/base/error.h"
#include "shared/base/guid.h"

struct real_jit {
    const char *path; // kept by the loader
    void (*startup)(struct jit_host *host);
    struct jit_compiler *(*get_compiler)(void);
    // Set by real_jit_start.
    struct jit_compiler *compiler;
    struct guid guid;
};

bool real_jit_load(struct real_jit *jit, const char *path, struct error *error);
// A JIT tells its GUID only once it is started. Started again with another host, it reads its options anew.
void real_jit_start(struct real_jit *jit, struct jit_host *host);
