// Which JIT library makes code for which machine.
#pragma once

#include "shared/format/origin.h"

// This machine, as the runtime's own JIT targets it.
struct origin target_native(void);
bool target_is_native(struct origin target);
// The file of the JIT that runs here and makes code for `target`, as the AOT compilers' packs and the runtime's build
// name it. The caller frees it.
char *target_cross_library(struct origin target);
// What a loaded JIT says that it makes code for, such as "universal-arm64". "" if it does not say.
void target_of_library(const char *real_path, char text[TARGET_TEXT_SIZE]);
// `library_target` is such a text.
bool target_fits(const char *library_target, struct origin target);
// The architecture's name in a runtime identifier, such as "arm64".
const char *architecture_name(unsigned architecture);
