#include "record/port/pristine.h"

#include <inttypes.h>

#include "shared/interface/settled_lookup.h"
#include "shared/interface/stack_guard.h"

enum {
    CONTEXT_IS_CLASS = 1, // alone, it stands for the method being compiled
    CLASS_IS_INITIALIZED = 1,
    INIT_CLASS_IS_DONE = 1,
    NUMBERED_LIMIT = 256,
    TYPE_CACHE_OFFSET = 16, // in a RuntimeType
    NEAR_CODE = 1 << 30,
};

// What is recorded is either compiled apart, or in a copy of an assembly in which the driver calls nothing.
static bool code_never_runs(void)
{
    return capture_innermost()->facts.wanted;
}

// The runtime still gives the answers about a class. It only does not see, during a question, that it is initialised.
// Code that ran meanwhile would initialise it again, so the driver keeps its only other managed thread waiting.
#define HIDDEN_CLASS CLEANED_UP_BY(reveal) class_flags

static class_flags hide(struct jit_info *runtime, class_handle cls)
{
    const struct recorder_setup *setup = capture_innermost()->setup;
    if (setup->shows_initialized != NULL && (!code_never_runs() || setup->shows_initialized(cls)))
        return NULL;
    class_flags flags = runtime_initialization_flags(runtime, cls);
    if (flags == NULL || !(*flags & CLASS_IS_INITIALIZED))
        return NULL;
    *flags &= (uint8_t)~CLASS_IS_INITIALIZED;
    return flags;
}

static void reveal(const class_flags *hidden)
{
    if (*hidden != NULL)
        **hidden |= CLASS_IS_INITIALIZED;
}

static class_flags hide_owner(struct jit_info *runtime, field_handle field)
{
    return runtime->vt->is_field_static(runtime, field) ? hide(runtime, runtime->vt->get_field_class(runtime, field))
                                                        : NULL;
}

static class_handle class_of_context(struct jit_info *runtime, context_handle context)
{
    if (context == CONTEXT_IS_CLASS)
        context = capture_innermost()->method->method;
    return context & CONTEXT_IS_CLASS ? context - CONTEXT_IS_CLASS : runtime->vt->get_method_class(runtime, context);
}

static uint32_t init_class(struct jit_info *runtime, field_handle field, method_handle method, context_handle context)
{
    HIDDEN_CLASS hidden = field != 0 ? hide_owner(runtime, field) : hide(runtime, class_of_context(runtime, context));
    // To the JIT, a class that is initialised is one that needs no initialising.
    return runtime->vt->init_class(runtime, field, method, context) & ~(uint32_t)INIT_CLASS_IS_DONE;
}

// The last compile that met a static field of an interface.
static uint32_t compile_with_interface_field;

// Compilers differ in whether they give this flag to an interface that has nothing to initialise. It bears only on its
// static fields, so where there are none it is left out, and two builds then get the same answers.
static uint32_t settle_class_flags(struct jit_info *runtime, class_handle cls, uint32_t flags)
{
    bool is_idle = (flags & CLASS_FLAG_INTERFACE) && runtime_initialization_flags(runtime, cls) == NULL &&
                   compile_with_interface_field != capture_innermost()->facts.compile_number;
    return is_idle ? flags & ~(uint32_t)CLASS_FLAG_BEFORE_FIELD_INIT : flags;
}

static uint32_t get_class_attribs(struct jit_info *runtime, class_handle cls)
{
    return settle_class_flags(runtime, cls, runtime->vt->get_class_attribs(runtime, cls));
}

static void get_gs_cookie(struct jit_info *runtime, uint64_t *cookie, uint64_t *cookie_address)
{
    runtime->vt->get_gs_cookie(runtime, cookie, cookie_address);
    if (code_never_runs())
        *cookie = steady_stack_guard(*cookie);
}

static void get_field_info(struct jit_info *runtime, const struct resolved_token *token, method_handle caller,
                           uint32_t flags, struct field_info *info)
{
    HIDDEN_CLASS hidden = hide_owner(runtime, token->field);
    runtime->vt->get_field_info(runtime, token, caller, flags, info);
    if (runtime->vt->get_class_attribs(runtime, token->cls) & CLASS_FLAG_INTERFACE)
        compile_with_interface_field = capture_innermost()->facts.compile_number;
    if (code_never_runs())
        pristine_settle_thread_static(token->field, info);
}

static bool get_static_field_content(struct jit_info *runtime, field_handle field, uint8_t *buffer, int32_t size,
                                     int32_t offset, bool ignore_movable)
{
    HIDDEN_CLASS hidden = hide_owner(runtime, field);
    return runtime->vt->get_static_field_content(runtime, field, buffer, size, offset, ignore_movable);
}

// The JIT has no use for the class of what the field merely holds for now.
static class_handle get_static_field_current_class(struct jit_info *runtime, field_handle field, bool *is_speculative)
{
    HIDDEN_CLASS hidden = hide_owner(runtime, field);
    class_handle cls = runtime->vt->get_static_field_current_class(runtime, field, is_speculative);
    return is_speculative != NULL && *is_speculative ? 0 : cls;
}

// A Type gets its cache when reflection first looks at it, as the driver does, and the JIT would take that for a
// constant.
static bool get_object_content(struct jit_info *runtime, object_handle object, uint8_t *buffer, int32_t size,
                               int32_t offset)
{
    bool is_cache = offset == TYPE_CACHE_OFFSET && runtime->vt->get_object_type(runtime, object) ==
                                                       runtime->vt->get_builtin_class(runtime, BUILTIN_CLASS_TYPE);
    return !is_cache && runtime->vt->get_object_content(runtime, object, buffer, size, offset);
}

static bool is_in_runtime_library(const struct jit_info *runtime, uint64_t address)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return library_base((const void *)address) == library_base(runtime->vt);
}

// The runtime keeps its own library, and the block that holds code and methods, in reach of a 32-bit offset. Whatever
// else lies between the two is in reach by chance, and gets the answer for an address that never is.
static relocation_number get_reloc_type_hint(struct jit_info *runtime, uint64_t target)
{
    // On Windows one call that is out of reach makes the runtime say so of every address from then on.
    relocation_number hint =
        THIS_SYSTEM == SYSTEM_WINDOWS ? RELOCATION_RELATIVE_32 : runtime->vt->get_reloc_type_hint(runtime, target);
    relocation_number none = runtime->vt->get_reloc_type_hint(runtime, 0);
    bool is_near = imaxabs((int64_t)(target - capture_innermost()->method->method)) < NEAR_CODE;
    return hint == none || is_near || is_in_runtime_library(runtime, target) ? hint : none;
}

// The runtime would refuse a bad inlinee to all later callers, even to those where it is not bad.
static void set_method_attribs(struct jit_info *runtime, method_handle method, uint32_t attributes)
{
    runtime->vt->set_method_attribs(runtime, method, attributes & ~(uint32_t)ATTRIBUTE_BAD_INLINEE);
}

void pristine_settle_lookup(struct lookup *lookup)
{
    struct runtime_lookup *path = &lookup->runtime;
    if (lookup->kind.needs_runtime_lookup && path->test_for_null && code_never_runs()) {
        path->offsets[path->indirections - 1] = DICTIONARY_SLOT_OFFSET;
        path->size_offset = NO_SIZE_CHECK;
    }
}

// The runtime numbers classes and fields as it meets them. Here that starts anew with each compile.
uint32_t pristine_settle_number(uint64_t handle, uint32_t number)
{
    static struct {
        uint32_t compile_number, count;
        uint64_t handles[NUMBERED_LIMIT];
    } met;
    if (!code_never_runs())
        return number;
    if (met.compile_number != capture_innermost()->facts.compile_number)
        met.count = 0;
    met.compile_number = capture_innermost()->facts.compile_number;
    uint32_t at = 0;
    while (at < met.count && met.handles[at] != handle)
        at++;
    if (at == met.count && at < NUMBERED_LIMIT)
        met.handles[met.count++] = handle;
    return at + 1; // zero would make shorter code
}

static uint32_t get_thread_local_field_info(struct jit_info *runtime, field_handle field, bool is_gc)
{
    return pristine_settle_number(runtime->vt->get_field_class(runtime, field),
                                  runtime->vt->get_thread_local_field_info(runtime, field, is_gc));
}

// A helper that is written in C# is called through a cell until it has run, and directly from then on.
void pristine_settle_helper(struct const_lookup *entry)
{
    if (entry->access_type == ACCESS_THROUGH_CELL && code_never_runs())
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        *entry = (struct const_lookup){ACCESS_DIRECT, load_u64((const uint8_t *)entry->target)};
}

// A native function is called through a cell until it has run. One that suppresses the GC transition is looked up at
// once, which would load its library, or throw past any trap. So another address in a library stands in for it.
static void get_address_of_pinvoke_target(struct jit_info *runtime, method_handle method, struct const_lookup *entry)
{
    bool is_direct = false;
    if (code_never_runs())
        runtime->vt->get_unmanaged_call_conv(runtime, method, NULL, &is_direct);
    // Some of the core library's are in the runtime's own, and so are near.
    if (!code_never_runs() ||
        (is_direct && strcmp(names_assembly(capture_innermost(), method), "System.Private.CoreLib") == 0))
        runtime->vt->get_address_of_pinvoke_target(runtime, method, entry);
    else if (is_direct)
        *entry = (struct const_lookup){ACCESS_DIRECT,
                                       (uintptr_t)pristine_slots + pristine_settle_number(method, 0) * sizeof(void *)};
    else
        *entry = (struct const_lookup){ACCESS_THROUGH_CELL, method + sizeof(void *)};
}

static void get_call_info(struct jit_info *runtime, const struct resolved_token *token,
                          const struct resolved_token *constrained, method_handle caller, uint32_t flags,
                          struct call_info *info)
{
    runtime->vt->get_call_info(runtime, token, constrained, caller, flags, info);
    pristine_settle_lookup(&info->stub_lookup);
    if (info->class_flags & CLASS_FLAG_INTERFACE)
        info->class_flags =
            settle_class_flags(runtime, runtime->vt->get_method_class(runtime, info->method), info->class_flags);
}

// The JIT asks this only of a call that it has neither inlined nor removed.
static void get_function_entry_point(struct jit_info *runtime, method_handle method, struct const_lookup *entry,
                                     uint32_t access_flags)
{
    const struct capture *capture = capture_innermost();
    runtime->vt->get_function_entry_point(runtime, method, entry, access_flags);
    if (capture->setup->note_call != NULL && capture->facts.wanted && !capture->asking_extra)
        capture->setup->note_call(method);
}

// The first compile of a process has no other beside it.
const struct jit_info_vtable *pristine_slots(const struct jit_info *runtime)
{
    static struct jit_info_vtable slots;
    if (slots.init_class == NULL) {
        slots = *runtime->vt;
        slots.init_class = init_class;
        slots.get_class_attribs = get_class_attribs;
        slots.get_gs_cookie = get_gs_cookie;
        slots.get_field_info = get_field_info;
        slots.get_static_field_content = get_static_field_content;
        slots.get_static_field_current_class = get_static_field_current_class;
        slots.get_object_content = get_object_content;
        slots.get_reloc_type_hint = get_reloc_type_hint;
        slots.set_method_attribs = set_method_attribs;
        slots.get_thread_local_field_info = get_thread_local_field_info;
        slots.get_call_info = get_call_info;
        slots.get_address_of_pinvoke_target = get_address_of_pinvoke_target;
        slots.get_function_entry_point = get_function_entry_point;
        pristine_front_lookups(&slots);
        pristine_front_helpers(&slots);
    }
    return &slots;
}
