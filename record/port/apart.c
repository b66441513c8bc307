// Compiles a method apart: the runtime answers the JIT's questions, and never gets the code. So it may be any method,
// even one that has run. The runtime's ICorJitInfo is lent by another compile, which waits meanwhile.
#include "record/port/apart.h"

#include "record/port/pristine.h"
#include "shared/metadata/opcodes.h"

enum {
    FLAGS_FROM_RUNTIME = -1,
    SEARCHED_WORDS = 96, // of the runtime's object, which is on the stack
    PROFILE_LIST_COUNT = 4093,
    DYNAMIC_SCOPE = 1,
    // ECMA-335, II.23.1.11.
    IMPLEMENTATION_NO_INLINING = 0x08,
    IMPLEMENTATION_NO_OPTIMIZATION = 0x40,
};

// No method's code is as large, since its jumps have 32 bits. Pages that are never reached cost nothing.
#define ROOM_SIZE ((size_t)1 << 31)

// There is one such compile at a time.
static struct {
    const struct recorder_setup *setup;
    const struct apart_request *request;
    method_handle *being_compiled; // in the runtime's object
    uint64_t *profiles;            // likewise: the head of a list
    struct method_info method;
    bool is_compiled;
    uint8_t *room;
    size_t room_used;
    size_t room_committed;
} apart;

uint8_t *apart_allocate(size_t size, size_t alignment)
{
    struct code_block block = {.size = (uint32_t)size, .alignment = (uint32_t)alignment};
    apart.room_used = code_block_place(&block, apart.room_used);
    if (apart.room_used > apart.room_committed && pages_commit(apart.room, apart.room_used))
        apart.room_committed = apart.room_used;
    return memset(apart.room + block.address, 0, size);
}

static void *alloc_gc_info(struct jit_info *runtime, size_t size)
{
    (void)runtime;
    return apart_allocate(size, sizeof(uint64_t));
}

static void set_boundaries(struct jit_info *runtime, method_handle method, uint32_t count, const void *mappings)
{
    (void)method, (void)count;
    runtime->vt->free_array(runtime, (void *)mappings);
}

static void set_vars(struct jit_info *runtime, method_handle method, uint32_t count, void *variables)
{
    set_boundaries(runtime, method, count, variables);
}

typedef void any_slot(void);

// For any slot that has no result. The caller clears the arguments away.
static void ignore(void)
{
}

// The runtime would read the lender's clauses. Only .NET 11 has some in IL that it wrote itself, and gives them for any
// method but the one being compiled.
static void get_ehinfo(struct jit_info *runtime, method_handle method, uint32_t index, struct eh_clause *clause)
{
    if (method != apart.method.method || (apart.method.scope & DYNAMIC_SCOPE)) {
        *apart.being_compiled = apart.request->lender;
        runtime->vt->get_ehinfo(runtime, method, index, clause);
        *apart.being_compiled = apart.method.method;
        return;
    }
    const uint8_t *section = apart.method.il + apart.method.il_size;
    struct il_clause read = {0};
    il_read_clause((struct span){section + -(uintptr_t)section % sizeof(uint32_t), SIZE_MAX}, index, &read);
    memcpy(clause, &read, sizeof *clause);
}

// .NET 8 has no use for the last argument.
typedef int32_t profile_query(struct jit_info *runtime, method_handle method, void **schema, uint32_t *count,
                              void **data, uint32_t *source, bool *is_dynamic);

// The runtime searches a list of every profile that the lender's compile has asked for. So it is shown a short one.
static int32_t get_profile(struct jit_info *runtime, method_handle method, void **schema, uint32_t *count, void **data,
                           uint32_t *source, bool *is_dynamic)
{
    static uint64_t lists[PROFILE_LIST_COUNT];
    *apart.profiles = lists[method % PROFILE_LIST_COUNT];
    int32_t result = ((profile_query *)(any_slot *)runtime->vt->get_pgo_instrumentation_results)(
        runtime, method, schema, count, data, source, is_dynamic);
    lists[method % PROFILE_LIST_COUNT] = *apart.profiles;
    return result;
}

// The lender's are those of an ordinary, optimised method.
static uint32_t get_jit_flags(struct jit_info *runtime, struct jit_flags *flags, uint32_t size)
{
    uint32_t written = runtime->vt->get_jit_flags(runtime, flags, size);
    const char *assembly = capture_innermost()->facts.assembly;
    const struct module *module = assembly[0] != '\0' ? module_of_assembly(assembly) : NULL;
    uint32_t row = runtime->vt->get_method_def_from_method(runtime, apart.method.method) & TOKEN_ROW_MASK;
    uint32_t implementation =
        module != NULL ? metadata_cell(&module->metadata, TABLE_METHOD_DEF, row, METHOD_IMPLEMENTATION_COLUMN) : 0;
    flags->flags |= apart_flags_of_signature(&apart.method.arguments) |
                    (implementation & IMPLEMENTATION_NO_INLINING ? JIT_FLAG_FRAMED : 0) |
                    (implementation & IMPLEMENTATION_NO_OPTIMIZATION ? JIT_FLAG_MIN_OPT : 0) |
                    (apart.request->is_native_entry ? JIT_FLAG_REVERSE_PINVOKE : 0) |
                    (apart.request->is_debug_build(assembly) ? JIT_FLAG_DEBUG_CODE : 0);
    if (flags->flags & JIT_FLAG_MIN_OPT)
        flags->flags &= ~JIT_FLAG_BBOPT;
    return written;
}

#define FILL(slot, function) ((slot) = (typeof(slot))(any_slot *)(function))

const struct jit_info_vtable *apart_slots(const struct jit_info *runtime)
{
    static struct jit_info_vtable slots;
    if (slots.get_jit_flags == NULL) {
        slots = *pristine_slots(runtime);
        slots.get_jit_flags = get_jit_flags;
        slots.get_ehinfo = get_ehinfo;
        slots.alloc_gc_info = alloc_gc_info;
        slots.set_boundaries = set_boundaries;
        slots.set_vars = set_vars;
        FILL(slots.get_pgo_instrumentation_results, get_profile);
        FILL(slots.set_method_attribs, ignore);
        FILL(slots.reserve_unwind_info, ignore);
        FILL(slots.alloc_unwind_info, ignore);
        FILL(slots.set_ehcount, ignore);
        FILL(slots.set_ehinfo, ignore);
        FILL(slots.record_relocation, ignore);
        FILL(slots.report_rich_mappings, ignore);
        apart_front_outputs(&slots);
    }
    return &slots;
}

static void compile(void *argument)
{
    struct jit_info *runtime = argument;
    method_handle method = runtime_method_behind(runtime, apart.request->method);
    *apart.being_compiled = method;
    apart.method = (struct method_info){0};
    if (!runtime->vt->get_method_info(runtime, method, &apart.method, 0) ||
        (apart.request->is_callee && !callee_is_followed(runtime, &apart.method, apart.request->is_input)))
        return;
    uint8_t *entry = NULL;
    uint32_t size = 0;
    apart.is_compiled = recorder_compile(apart.setup, runtime, &apart.method, (uint32_t)FLAGS_FROM_RUNTIME, &entry,
                                         &size) == RESULT_CODE_OK;
}

static bool prepare(const struct apart_request *request, struct error *error)
{
    uint64_t *words = (uint64_t *)request->runtime, before[SEARCHED_WORDS], unused;
    memcpy(before, words, sizeof before);
    apart.profiles = &unused;
    get_profile(request->runtime, request->lender, &(void *){0}, &(uint32_t){0}, &(void *){0}, &(uint32_t){0},
                &(bool){0});
    apart.profiles = NULL;
    for (size_t i = SEARCHED_WORDS; i-- > 0;) {
        apart.being_compiled = words[i] == request->lender ? &words[i] : apart.being_compiled;
        apart.profiles = before[i] == 0 && words[i] != 0 ? &words[i] : apart.profiles;
    }
    if (apart.being_compiled == NULL || apart.profiles == NULL)
        return error_set(error, "this runtime does not keep the state of a compile where jitrr looks for it");
    apart.room = pages_reserve(ROOM_SIZE);
    return apart.room != NULL || error_errno(error, "cannot reserve memory for code");
}

enum apart_outcome apart_compile(const struct recorder_setup *setup, const struct apart_request *request,
                                 struct error *error)
{
    if (apart.room == NULL && !prepare(request, error))
        return APART_IMPOSSIBLE;
    apart.setup = setup;
    apart.request = request;
    apart.is_compiled = false;
    apart.room_used = 0;
    request->runtime->vt->run_with_error_trap(request->runtime, compile, request->runtime);
    *apart.being_compiled = request->lender;
    apart.request = NULL;
    return apart.is_compiled ? APART_COMPILED : APART_NOT_COMPILED;
}

const struct apart_request *apart_request_of(const struct jit_info *runtime)
{
    return apart.request != NULL && apart.request->runtime == runtime ? apart.request : NULL;
}
