// What a Checked build asks, asserts and reports beyond a release build. Each question follows the release build's
// own call that is nearest to it, and its comment names the JIT's function. Its PerfScore is 1.5 for each byte of code.
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tests/faulty_jit/faulty_jit.h"

#define CHECK(info, condition) ((condition) ? 0 : (info)->vt->do_assert(info, __FILE__, __LINE__, #condition))

enum {
    LOG_LEVEL = 6,
    LAST_UNKNOWN_HANDLE = 33,
};

struct token_question {
    struct jit_info *info;
    const struct resolved_token *token;
};

static struct jit_info_vtable next;
// As the JIT's own record of the running compiler, which only its `finally` blocks take back.
static _Thread_local unsigned compilers_running;

static struct proxy *proxy_of(struct jit_info *self)
{
    return (struct proxy *)self;
}

static void log_message(struct jit_info *info, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    info->vt->log_msg(info, LOG_LEVEL, format, arguments);
    va_end(arguments);
}

static void ask_names(void *argument)
{
    const struct token_question *question = argument;
    struct jit_info *info = question->info;
    char name[TEXT_SIZE];
    if (question->token->method != 0)
        method_name(info, question->token->method, name);
    if (question->token->field != 0)
        info->vt->print_field_name(info, question->token->field, name, sizeof name, NULL);
    if (question->token->cls != 0)
        info->vt->print_class_name(info, question->token->cls, name, sizeof name, NULL);
}

static void resolve_token(struct jit_info *self, struct resolved_token *token)
{
    struct jit_info *info = proxy_of(self)->inner;
    next.resolve_token(self, token);
    info->vt->run_with_spmi_error_trap(info, ask_names, &(struct token_question){info, token});
}

static uint32_t get_jit_flags(struct jit_info *self, struct jit_flags *flags, uint32_t size)
{
    uint32_t result = next.get_jit_flags(self, flags, size);
    proxy_of(self)->optimizes = !(flags->flags & (JIT_FLAG_TIER0 | JIT_FLAG_MIN_OPT | JIT_FLAG_DEBUG_CODE));
    if (flags->flags & JIT_FLAG_ALT_JIT)
        self->vt->report_metadata(self, "IsAltJit", (const uint8_t *)&(int32_t){1}, sizeof(int32_t));
    return result;
}

static void set_method_attribs(struct jit_info *self, method_handle method, uint32_t attributes)
{
    next.set_method_attribs(self, method, attributes);
    if (attributes & (ATTRIBUTE_SWITCHED_TO_OPTIMIZED | ATTRIBUTE_SWITCHED_TO_MIN_OPTS))
        proxy_of(self)->optimizes = attributes & ATTRIBUTE_SWITCHED_TO_OPTIMIZED;
}

static void begin_inlining(struct jit_info *self, method_handle inliner, method_handle inlinee)
{
    struct jit_info *info = proxy_of(self)->inner;
    next.begin_inlining(self, inliner, inlinee);
    proxy_of(self)->inlinee = inlinee;
    // InlineContext::Dump
    if (proxy_of(self)->dumps && inlinee != 0)
        info->vt->get_method_def_from_method(info, inlinee);
}

// It is asked of a candidate, whose compile does not begin here.
static int32_t can_inline(struct jit_info *self, method_handle caller, method_handle callee)
{
    struct jit_info *info = proxy_of(self)->inner;
    proxy_of(self)->inlinee = 0;
    log_message(info, "Considering %08x for inlining\n", info->vt->get_method_hash(info, callee));
    return next.can_inline(self, caller, callee);
}

static void get_call_info(struct jit_info *self, const struct resolved_token *token,
                          const struct resolved_token *constrained, method_handle caller, uint32_t flags,
                          struct call_info *call)
{
    next.get_call_info(self, token, constrained, caller, flags, call);
    bool is_virtual = call->kind != CALL_KIND_DIRECT && call->kind != CALL_KIND_CODE_POINTER;
    proxy_of(self)->virtual_callee = is_virtual ? call->method : 0;
    proxy_of(self)->virtual_callee_flags = call->method_flags;
}

static class_handle get_method_class(struct jit_info *self, method_handle method)
{
    struct proxy *proxy = proxy_of(self);
    struct jit_info *info = proxy->inner;
    // impDevirtualizeCall
    if (method == proxy->virtual_callee && proxy->optimizes) {
        uint32_t changed = info->vt->get_method_attribs(info, method) ^ proxy->virtual_callee_flags;
        CHECK(info, (changed & ~(uint32_t)METHOD_FLAG_DONT_INLINE) == 0);
    }
    class_handle owner = next.get_method_class(self, method);
    // compCompile and compCompileHelper, of an inlinee
    if (method == proxy->inlinee && proxy->traps_open > 0) {
        info->vt->get_class_attribs(info, owner);
        info->vt->get_method_attribs(info, method);
    }
    return owner;
}

static void get_field_info(struct jit_info *self, const struct resolved_token *token, method_handle caller,
                           uint32_t flags, struct field_info *field)
{
    struct jit_info *info = proxy_of(self)->inner;
    next.get_field_info(self, token, caller, flags, field);
    bool is_static = field->flags & FIELD_FLAG_STATIC;
    // FieldSeq's constructor
    CHECK(info, info->vt->is_field_static(info, token->field) == is_static);
    // GenTree::IsFieldAddr
    if (!is_static && proxy_of(self)->optimizes)
        info->vt->is_value_class(info, info->vt->get_field_class(info, token->field));
}

// ClassLayout::Create
static uint32_t get_class_gclayout(struct jit_info *self, class_handle cls, uint8_t *slots)
{
    struct jit_info *info = proxy_of(self)->inner;
    uint32_t pointers = next.get_class_gclayout(self, cls, slots);
    CHECK(info, pointers == 0 || (info->vt->get_class_attribs(info, cls) &
                                  (CLASS_FLAG_CONTAINS_GC_POINTER | CLASS_FLAG_BY_REF_LIKE)));
    return pointers;
}

static bool is_intrinsic_type(struct jit_info *self, class_handle cls)
{
    bool is_intrinsic = next.is_intrinsic_type(self, cls);
    if (is_intrinsic)
        proxy_of(self)->intrinsic_type = cls;
    return is_intrinsic;
}

// getBaseJitTypeAndSizeOfSIMDType
static const char *get_class_name_from_metadata(struct jit_info *self, class_handle cls, const char **name_space)
{
    struct jit_info *info = proxy_of(self)->inner;
    const char *name = next.get_class_name_from_metadata(self, cls, name_space);
    if (cls == proxy_of(self)->intrinsic_type && name != NULL &&
        fnmatch("@(Vector*`1|Vector[234]|Plane|Quaternion)", name, FNM_EXTMATCH) == 0)
        CHECK(info, info->vt->get_class_size(info, cls) >= 8);
    return name;
}

// ObjectAllocator::CanAllocateLclVarOnStack
static uint32_t get_heap_class_size(struct jit_info *self, class_handle cls)
{
    struct jit_info *info = proxy_of(self)->inner;
    CHECK(info, info->vt->can_allocate_on_stack(info, cls));
    return next.get_heap_class_size(self, cls);
}

// pickGDV, in a dump
static int32_t get_profile(struct jit_info *self, method_handle method, void **schema, uint32_t *count, void **data,
                           uint32_t *source, bool *is_dynamic)
{
    struct jit_info *info = proxy_of(self)->inner;
    int32_t result = next.get_pgo_instrumentation_results(self, method, schema, count, data, source, is_dynamic);
    for (uint32_t i = 0;
         proxy_of(self)->dumps && proxy_of(self)->optimizes && result >= 0 && *data != NULL && i < *count; i++) {
        const struct pgo_schema_entry *entry = (const struct pgo_schema_entry *)*schema + i;
        bool has_methods = entry->kind == PROFILE_KIND_METHOD_HISTOGRAM || entry->kind == PROFILE_KIND_LIKELY_METHOD;
        for (int32_t slot = 0; has_methods && slot < entry->count; slot++) {
            method_handle likely = ((const method_handle *)((const char *)*data + entry->offset))[slot];
            if (likely > LAST_UNKNOWN_HANDLE)
                info->vt->get_function_fixed_entry_point(info, likely, false, &(struct const_lookup){0});
        }
    }
    return result;
}

static void leave_compiler(const unsigned *outer)
{
    compilers_running = *outer;
}

struct trapped_call {
    trapped_function function;
    void *argument;
};

static void run_as_compiler(void *argument)
{
    const struct trapped_call *call = argument;
    __attribute__((cleanup(leave_compiler), unused)) unsigned outer = compilers_running++;
    call->function(call->argument);
}

// jitNativeCode's `finally`
static bool run_with_error_trap(struct jit_info *self, trapped_function function, void *argument)
{
    unsigned running = compilers_running;
    proxy_of(self)->traps_open++;
    bool completed = next.run_with_error_trap(self, run_as_compiler, &(struct trapped_call){function, argument});
    proxy_of(self)->traps_open--;
    CHECK(proxy_of(self)->inner, compilers_running == running);
    return completed;
}

void checked_hook(struct jit_info_vtable *vt)
{
    next = *vt;
    vt->resolve_token = resolve_token;
    vt->get_jit_flags = get_jit_flags;
    vt->set_method_attribs = set_method_attribs;
    vt->begin_inlining = begin_inlining;
    vt->can_inline = can_inline;
    vt->get_call_info = get_call_info;
    vt->get_method_class = get_method_class;
    vt->get_field_info = get_field_info;
    vt->get_class_gclayout = get_class_gclayout;
    vt->is_intrinsic_type = is_intrinsic_type;
    vt->get_class_name_from_metadata = get_class_name_from_metadata;
    vt->get_heap_class_size = get_heap_class_size;
    vt->get_pgo_instrumentation_results = get_profile;
    vt->run_with_error_trap = run_with_error_trap;
}

static void dump(const char *name, uint32_t hash)
{
    int32_t number = settings.host->vt->get_int_config_value(settings.host, "SuperPMIMethodContextNumber", -1);
    FILE *file = settings.dump_file[0] != '\0' ? fopen(settings.dump_file, "a") : NULL;
    fprintf(file != NULL ? file : stdout, "****** START compiling %s (MethodHash=%08x), context %d\n", name, hash,
            number);
    if (file != NULL)
        fclose(file);
    fflush(stdout);
}

static void report_exception(const struct proxy *const *proxy)
{
    if (*proxy != NULL)
        (*proxy)->inner->vt->report_metadata((*proxy)->inner, "Unwound", (const uint8_t *)&(int32_t){1},
                                             sizeof(int32_t));
}

uint32_t checked_compile(struct proxy *proxy, struct jit_compiler *jit, struct method_info *method, uint32_t flags,
                         uint8_t **entry, uint32_t *size)
{
    struct jit_info *info = proxy->inner;
    char name[TEXT_SIZE];
    method_name(info, proxy->method, name);
    uint32_t hash = info->vt->get_method_hash(info, proxy->method);
    log_message(info, "Compiling %s\n", name);
    info->vt->report_metadata(info, "MethodFullName", (const uint8_t *)name, strlen(name));
    proxy->dumps = settings.dump[0] != '\0' && method_matches(info, proxy->method, settings.dump);
    if (proxy->dumps)
        dump(name, hash);

    __attribute__((cleanup(report_exception), unused)) const struct proxy *unfinished = proxy;
    uint32_t result = jit->vt->compile_method(jit, &proxy->outer, method, flags, entry, size);
    unfinished = NULL;
    if (result != 0)
        return result;
    double perf_score = 1.5 * *size;
    info->vt->report_metadata(info, "ActualCodeBytes", (const uint8_t *)size, sizeof *size);
    info->vt->report_metadata(info, "PerfScore", (const uint8_t *)&perf_score, sizeof perf_score);
    return result;
}
