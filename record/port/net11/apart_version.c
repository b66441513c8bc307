#include "record/port/apart.h"

// In the first word of a MethodDesc, to which a method's handle points. No question tells this.
enum {
    IS_UNBOXING_STUB = 0x4000
};

static void alloc_mem(struct jit_info *runtime, struct alloc_mem_arguments *arguments)
{
    (void)runtime;
    struct chunk *chunks = arguments->chunks;
    for (struct chunk *chunk = chunks; chunk < chunks + arguments->chunk_count; chunk++) {
        chunk->writable = apart_allocate(chunk->size, chunk->alignment);
        chunk->address = (uintptr_t)chunk->writable;
    }
}

static void report_async_debug_info(struct jit_info *runtime, void *info, void *suspension_points, void *variables,
                                    uint32_t variable_count)
{
    (void)info, (void)variable_count;
    runtime->vt->free_array(runtime, suspension_points);
    runtime->vt->free_array(runtime, variables);
}

void apart_front_outputs(struct jit_info_vtable *slots)
{
    slots->alloc_mem = alloc_mem;
    slots->report_async_debug_info = report_async_debug_info;
}

uint64_t apart_flags_of_signature(const struct sig_info *signature)
{
    return signature->call_conv & CALL_CONVENTION_ASYNC ? JIT_FLAG_ASYNC : 0;
}

// Only devirtualisation tells it, and that crashes on the method behind the stub.
method_handle runtime_unboxed_method(struct jit_info *runtime, method_handle method)
{
    if (!(load_u32((const uint8_t *)method) & IS_UNBOXING_STUB)) // NOLINT(performance-no-int-to-ptr)
        return method;
    struct devirtualization info = {
        .virtual_method = method, .object_class = runtime->vt->get_method_class(runtime, method), .context = method};
    bool is_resolved = runtime->vt->resolve_virtual_method(runtime, &info);
    return is_resolved && info.unboxed_token.method != 0 ? info.unboxed_token.method : method;
}
