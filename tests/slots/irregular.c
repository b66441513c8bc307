// The irregular slots that workloads may not reach.
#include "shared/interface/both_ports.h"
#include "tests/slots/exercise.h"

bool traps_are_open;

typedef size_t (*print_slot)(struct jit_info *self, uint64_t handle, char *buffer, size_t capacity, size_t *required);

// The text follows from the handle, because the recorder asks again for one that did not fit.
static size_t answer_print(struct jit_info *self, uint64_t handle, char *buffer, size_t capacity, size_t *required)
{
    (void)self;
    runtime_calls++;
    const char *text = &"The quick brown fox jumps over the lazy dog"[handle % 20];
    return print_query_copy((struct span){(const uint8_t *)text, strlen(text)}, buffer, capacity, required);
}

static void call_print(struct jit_info *info, print_slot print)
{
    uint64_t handle = next_value();
    char text[64];
    size_t required = 0;
    note_value(print(info, handle, text, 5, &required));
    note_value(required);
    note_string(text);
    note_value(print(info, handle, text, sizeof text, NULL));
    note_string(text);
}

static void call_print_method_name(struct jit_info *info)
{
    call_print(info, info->vt->print_method_name);
}

static void call_print_class_name(struct jit_info *info)
{
    call_print(info, info->vt->print_class_name);
}

static void call_print_field_name(struct jit_info *info)
{
    call_print(info, info->vt->print_field_name);
}

static void call_print_object_description(struct jit_info *info)
{
    call_print(info, info->vt->print_object_description);
}

static bool answer_convert(struct jit_info *self, struct resolved_token *token, bool must_convert)
{
    (void)self;
    runtime_calls++;
    if (must_convert)
        token->method = next_value();
    return must_convert;
}

static void call_convert(struct jit_info *info)
{
    for (int must_convert = 0; must_convert < 2; must_convert++) {
        struct resolved_token token = {.scope = 0x1000, .token = 0x11000001 + must_convert};
        note_value(info->vt->convert_pinvoke_calli_to_call(info, &token, must_convert));
        note_value(token.method);
    }
}

static bool answer_object_content(struct jit_info *self, object_handle object, uint8_t *buffer, int32_t size,
                                  int32_t offset)
{
    (void)self, (void)object, (void)offset;
    runtime_calls++;
    memcpy(buffer, next_blob(), size);
    return true;
}

static void call_object_content(struct jit_info *info)
{
    uint8_t content[24] = {0};
    note_value(info->vt->get_object_content(info, next_value(), content, sizeof content, 8));
    note_bytes(content, sizeof content);
}

static bool answer_trap(struct jit_info *self, trapped_function function, void *argument)
{
    (void)self;
    runtime_calls++;
    if (traps_are_open)
        function(argument);
    return traps_are_open;
}

static void ask_inside_trap(void *info)
{
    note_value(((struct jit_info *)info)->vt->get_class_size(info, next_value()));
}

static void call_error_trap(struct jit_info *info)
{
    note_value(info->vt->run_with_error_trap(info, ask_inside_trap, info));
}

static void print_inside_trap(void *info)
{
    call_print_field_name(info);
}

static void call_spmi_error_trap(struct jit_info *info)
{
    note_value(info->vt->run_with_spmi_error_trap(info, print_inside_trap, info));
}

static void *answer_allocation(struct jit_info *self, size_t size)
{
    static uint8_t block[64];
    (void)self;
    runtime_calls++;
    return size <= sizeof block ? block : NULL;
}

static void answer_free(struct jit_info *self, void *block)
{
    (void)self, (void)block;
    runtime_calls++;
}

static void call_long_lifetime_memory(struct jit_info *info)
{
    void *block = info->vt->long_lifetime_malloc(info, 32);
    note_bytes(memcpy(block, next_blob(), 32), 32);
    info->vt->long_lifetime_free(info, block);
}

static void call_allocate_array(struct jit_info *info)
{
    note_bytes(memcpy(info->vt->allocate_array(info, 32), next_blob(), 32), 32);
}

static bool answer_log(struct jit_info *self, uint32_t level, const char *format, void *arguments)
{
    (void)self, (void)level, (void)format, (void)arguments;
    runtime_calls++;
    return false;
}

static void call_log(struct jit_info *info)
{
    note_value(info->vt->log_msg(info, 1, "a line", NULL));
}

static int32_t answer_assert(struct jit_info *self, const char *file, int32_t line, const char *expression)
{
    (void)self, (void)file, (void)line, (void)expression;
    runtime_calls++;
    return 0;
}

static void call_assert(struct jit_info *info)
{
    info->vt->do_assert(info, "lower.cpp", 12, "node != nullptr");
}

static uint32_t answer_flags(struct jit_info *self, struct jit_flags *flags, uint32_t size)
{
    (void)self;
    *flags = (struct jit_flags){0};
    return size;
}

void add_irregular_answers(struct jit_info_vtable *runtime)
{
    runtime->print_method_name = runtime->print_class_name = answer_print;
    runtime->print_field_name = runtime->print_object_description = answer_print;
    runtime->convert_pinvoke_calli_to_call = answer_convert;
    runtime->get_object_content = answer_object_content;
    runtime->run_with_error_trap = runtime->run_with_spmi_error_trap = answer_trap;
    runtime->long_lifetime_malloc = runtime->allocate_array = answer_allocation;
    runtime->long_lifetime_free = answer_free;
    runtime->log_msg = answer_log;
    runtime->do_assert = answer_assert;
    runtime->get_jit_flags = answer_flags;
}

const struct exercise irregular_exercises[] = {
    {"printMethodName", 0, call_print_method_name},
    {"printClassName", 0, call_print_class_name},
    {"printFieldName", 0, call_print_field_name},
    {"printObjectDescription", 0, call_print_object_description},
    {"convertPInvokeCalliToCall", 0, call_convert},
    {"getObjectContent", 0, call_object_content},
    {"runWithErrorTrap", 0, call_error_trap},
    {"runWithSPMIErrorTrap", 0, call_spmi_error_trap},
    {"longLifetimeMalloc", 0, call_long_lifetime_memory},
    {"longLifetimeFree", 0, call_long_lifetime_memory},
    {"allocateArray", 0, call_allocate_array},
    {"logMsg", 0, call_log},
    {"doAssert", 0, call_assert},
    {0},
};
