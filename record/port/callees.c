// Which method a call leads to, and whether `compile --follow-calls` goes there.
#include "record/port/apart.h"
#include "shared/metadata/opcodes.h"

enum {
    CALL_MAY_PASS_TYPE_ARGUMENT = 1,
    NAME_SIZE = 32,
};

// Asked about a call of an instantiating stub, the runtime answers with the shared code.
method_handle runtime_method_behind(struct jit_info *runtime, method_handle method)
{
    method = runtime_unboxed_method(runtime, method);
    struct resolved_token token = {.context = method,
                                   .token = runtime->vt->get_method_def_from_method(runtime, method),
                                   .cls = runtime->vt->get_method_class(runtime, method),
                                   .method = method};
    struct call_info call = {0};
    runtime->vt->get_call_info(runtime, &token, NULL, method, CALL_MAY_PASS_TYPE_ARGUMENT, &call);
    return call.method;
}

// A call gets the very definition that its callee's context has, by which a reader links the two.
bool capture_name_call(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    (void)value;
    if (map_id != PACKET_GET_FUNCTION_ENTRY_POINT)
        return false;
    struct reference called = {REFERENCE_CALLEE, load_u64(key)};
    struct reference behind = {REFERENCE_CALLEE, runtime_method_behind(capture->runtime, called.handle)};
    struct sig_info signature = {0};
    capture->runtime->vt->get_method_sig(capture->runtime, behind.handle, &signature, 0);
    struct description description;
    references_meet(&capture->references, called.kind, called.handle);
    if (references_next(&capture->references, &called) && names_describe(capture, behind, &description)) {
        references_add(&capture->references, called, &description);
        if (signature.call_conv & CALL_CONVENTION_ASYNC)
            references_mark_async(&capture->references);
    }
    return true;
}

bool il_may_return(struct span il)
{
    struct instruction instruction;
    for (size_t at = 0; at < il.size && il_decode(il, at, &instruction); at = instruction.end)
        if (strcmp(instruction.name, "ret") == 0 || strcmp(instruction.name, "jmp") == 0)
            return true;
    return false;
}

bool runtime_class_is_named(struct jit_info *runtime, class_handle cls, const char *space, const char *name)
{
    const char *found_space = NULL;
    const char *found = runtime->vt->get_class_name_from_metadata(runtime, cls, &found_space);
    return found != NULL && strcmp(found, name) == 0 && (space == NULL || strcmp(found_space, space) == 0);
}

static bool derives_from(struct jit_info *runtime, class_handle cls, const char *space, const char *name)
{
    while (cls != 0 && !runtime_class_is_named(runtime, cls, space, name))
        cls = runtime->vt->get_parent_type(runtime, cls);
    return cls != 0;
}

// What prepares a throw, writes to a tracer or fills the shared pool leads to hundreds of methods, which a warm call
// never runs. But no verdict on an input may depend on which of its methods the filter takes.
bool callee_is_followed(struct jit_info *runtime, const struct method_info *callee,
                        bool (*is_input)(const char *assembly))
{
    // The runtime throws a stub's IL away once it is compiled.
    if ((runtime->vt->get_method_def_from_method(runtime, callee->method) & TOKEN_ROW_MASK) == 0)
        return false;
    class_handle owner = runtime->vt->get_method_class(runtime, callee->method);
    const char *assembly = runtime_assembly_name(runtime, owner);
    if (assembly != NULL && is_input(assembly))
        return true;
    char name[NAME_SIZE];
    runtime->vt->print_method_name(runtime, callee->method, name, sizeof name, NULL);
    class_handle made = strcmp(name, ".ctor") == 0                        ? owner
                        : callee->arguments.result_type == JIT_TYPE_CLASS ? callee->arguments.result_class
                                                                          : 0;
    if (derives_from(runtime, made, "System", "Exception") ||
        runtime_class_is_named(runtime, owner, "System.Diagnostics", "StackTrace") ||
        derives_from(runtime, owner, "System.Diagnostics.Tracing", "EventSource"))
        return false;
    // The interpreter of expressions stands in where there is no JIT, and leads to thousands.
    if (runtime_class_is_named(runtime, owner, "System.Linq.Expressions.Interpreter", "LightCompiler"))
        return false;
    if ((strcmp(name, "Rent") == 0 || strcmp(name, "Return") == 0) &&
        runtime_class_is_named(runtime, owner, "System.Buffers", "SharedArrayPool`1"))
        return false;
    // An await that has to wait counts as one task, whatever the code. Each async method has copies of its own.
    if ((strncmp(name, "Await", strlen("Await")) == 0 || strcmp(name, "GetStateMachineBox") == 0) &&
        runtime_class_is_named(runtime, owner, "System.Runtime.CompilerServices", "AsyncTaskMethodBuilder`1"))
        return false;
    return !runtime_class_is_named(runtime, owner, NULL, "ThrowHelper") &&
           !runtime_class_is_named(runtime, owner, NULL, "SR") &&
           il_may_return((struct span){callee->il, callee->il_size});
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the type, which the runtime has walked likewise.
static bool type_is_framework(struct jit_info *runtime, class_handle type, bool (*is_framework)(const char *assembly))
{
    class_handle part = 0;
    if (runtime->vt->get_array_rank(runtime, type) > 0) {
        runtime->vt->get_child_type(runtime, type, &part);
        return part == 0 || type_is_framework(runtime, part, is_framework);
    }
    for (uint32_t i = 0; (part = runtime->vt->get_type_instantiation_argument(runtime, type, i)) != 0; i++)
        if (!type_is_framework(runtime, part, is_framework))
            return false;
    const char *assembly = runtime_assembly_name(runtime, type);
    return assembly != NULL && is_framework(assembly);
}

bool callee_is_framework(struct jit_info *runtime, const struct method_info *callee,
                         bool (*is_framework)(const char *assembly))
{
    for (uint32_t i = 0; i < callee->arguments.method_inst_count; i++)
        if (!type_is_framework(runtime, callee->arguments.method_inst[i], is_framework))
            return false;
    return type_is_framework(runtime, runtime->vt->get_method_class(runtime, callee->method), is_framework);
}
