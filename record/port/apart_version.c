#include "record/port/apart.h"

enum {
    LARGEST_ALIGNMENT = 64
};

static void alloc_mem(struct jit_info *runtime, struct alloc_mem_arguments *arguments)
{
    (void)runtime;
    arguments->hot_writable = apart_allocate(arguments->hot_size, LARGEST_ALIGNMENT);
    arguments->data_writable =
        arguments->data_size > 0 ? apart_allocate(arguments->data_size, LARGEST_ALIGNMENT) : NULL;
    arguments->cold_writable = NULL; // a runtime never has code split
    arguments->hot = (uintptr_t)arguments->hot_writable;
    arguments->data = (uintptr_t)arguments->data_writable;
    arguments->cold = 0;
}

void apart_front_outputs(struct jit_info_vtable *slots)
{
    slots->alloc_mem = alloc_mem;
}

uint64_t apart_flags_of_signature(const struct sig_info *signature)
{
    (void)signature;
    return 0;
}

method_handle runtime_unboxed_method(struct jit_info *runtime, method_handle method)
{
    method_handle unboxed = runtime->vt->get_unboxed_entry(runtime, method, &(bool){false});
    return unboxed != 0 ? unboxed : method;
}
