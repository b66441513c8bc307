// The JIT that the runtime sees: jitStartup, getJit and the compiler, which hands its work to a real one.
#pragma once

#include "shared/base/guid.h"

// Call one of these before the runtime calls jitStartup.

// `path` is the runtime's own JIT. False when it does not load, which the runtime should find out for itself.
bool stand_in_for_library(const char *path);
void stand_in_for_linked_jit(const struct guid *guid);
