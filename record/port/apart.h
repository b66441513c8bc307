// What the files that compile a method apart offer each other. See apart.c.
#pragma once

#include "record/port/port.h"

// Room for a block that lasts until the next compile apart, after the blocks before it.
uint8_t *apart_allocate(size_t size, size_t alignment) PER_VERSION(apart_allocate);

// apart_version.c: the parts that differ between versions.

void apart_front_outputs(struct jit_info_vtable *slots) PER_VERSION(apart_front_outputs);
uint64_t apart_flags_of_signature(const struct sig_info *signature) PER_VERSION(apart_flags_of_signature);
// The method itself unless it is an unboxing stub.
method_handle runtime_unboxed_method(struct jit_info *runtime, method_handle method)
    PER_VERSION(runtime_unboxed_method);

// callees.c

// The method whose code runs when this one is called, which may be a stub that unboxes or adds type arguments.
method_handle runtime_method_behind(struct jit_info *runtime, method_handle method) PER_VERSION(runtime_method_behind);
bool il_may_return(struct span il) PER_VERSION(il_may_return);
// Without `space`, any namespace will do.
bool runtime_class_is_named(struct jit_info *runtime, class_handle cls, const char *space, const char *name)
    PER_VERSION(runtime_class_is_named);
bool callee_is_followed(struct jit_info *runtime, const struct method_info *callee,
                        bool (*is_input)(const char *assembly)) PER_VERSION(callee_is_followed);
// Whether its class and all its type arguments are.
bool callee_is_framework(struct jit_info *runtime, const struct method_info *callee,
                         bool (*is_framework)(const char *assembly)) PER_VERSION(callee_is_framework);
