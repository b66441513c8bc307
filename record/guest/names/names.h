// Spells a method's name as the JIT would, without making the runtime load anything.
#pragma once

#include "interface/native.h"
#include "shared/format/method_name.h"

// A name under construction. Zero it once and reuse it; it keeps its memory.
struct name_buffer {
    char *text;
    size_t length;
    size_t capacity;
};

// `name` lasts until `buffer` is used again. Thread-safe, and never throws. False when memory ran out or the runtime
// threw.
// `signature` is the method's own, or NULL to have it asked for.
bool names_spell_method(struct jit_info *runtime, method_handle method, const struct sig_info *signature,
                        struct name_buffer *buffer, struct method_name *name);
// The same for a method that the compile of `compiled` asked about, and faster from the second time.
bool names_spell_callee(struct jit_info *runtime, method_handle compiled, method_handle callee,
                        struct name_buffer *buffer, struct method_name *name);
