// Which JIT library makes code for which machine.
#pragma once

#include "shared/format/origin.h"

// This machine, as the runtime's own JIT targets it.
struct origin target_native(void);
bool target_is_native(struct origin target);
// The file of the JIT that runs here and makes code for `target`, as the AOT compilers' packs and the runtime's build
// name it. The caller frees it.
char *target_cross_library(struct origin target);
// `library_target` is what jit_target gives.
bool target_is_of_other_system(const char *library_target);
bool target_fits(const char *library_target, struct origin target);
// The architecture's name in a runtime identifier, such as "arm64".
const char *architecture_name(unsigned architecture);
