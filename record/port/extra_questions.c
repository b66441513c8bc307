// Questions of our own, asked after a compile: names for listings, and what another JIT is likely to ask.
// None of them may load an assembly or change what a later compile is told.
#include "record/port/port.h"

static void name_callee(struct capture *capture, method_handle method)
{
    // The writer does not need this table yet.
    struct number_table *named = &capture->writer.addresses;
    struct number_slot *slot = number_table_search(named, method);
    if (method == 0 || method == capture->method->method || slot->number != 0 ||
        !number_table_fill(named, slot, method, 1))
        return;
    struct method_name name;
    if (names_spell_callee(capture->runtime, capture->method->method, method, &capture->callee_name, &name))
        capture_add_method_name(capture, method, &name);
}

// The method that a logged call shows to be a callee, or 0.
static method_handle callee_in(const struct log_entry *entry)
{
    const uint8_t *key = log_entry_bytes(entry);
    switch (entry->map_id) {
    case PACKET_GET_CALL_INFO:
        return load_u64(key + sizeof(struct get_call_info_key) + offsetof(struct get_call_info_value, info.method));
    case PACKET_RESOLVE_VIRTUAL_METHOD:
        return load_u64(key + sizeof(struct resolve_virtual_method_key) +
                        offsetof(struct resolve_virtual_method_value, answer.method));
    case PACKET_CAN_INLINE:
        return load_u64(key + offsetof(struct can_inline_key, callee));
    case PACKET_GET_FUNCTION_ENTRY_POINT:
    case PACKET_GET_FUNCTION_FIXED_ENTRY_POINT:
    case PACKET_GET_ADDRESS_OF_PINVOKE_TARGET:
    case PACKET_GET_METHOD_VTABLE_OFFSET:
        return load_u64(key);
    default:
        return 0;
    }
}

static void name_callees(struct capture *capture)
{
    const struct call_log *log = &capture->log;
    if (!number_table_reset(&capture->writer.addresses, log->tallies[PACKET_GET_CALL_INFO].count))
        return;
    for (size_t offset = 0; offset < log->size_at_end_of_compile; offset = call_log_next(log, offset)) {
        const struct log_entry *entry = call_log_entry(log, offset);
        method_handle callee = entry->kind == ENTRY_FIRST_ANSWER ? callee_in(entry) : 0;
        if (callee != 0)
            name_callee(capture, callee);
    }
}

// Upstream's tools, which do not read the notes, expect these in every context.
static void ask_what_upstream_expects(struct capture *capture)
{
    struct jit_info *self = &capture->info;
    for (size_t i = 0; i < COUNT_OF(classes_upstream_expects); i++)
        record_get_builtin_class(self, classes_upstream_expects[i]);
    char text[256];
    record_print_method_name(self, capture->method->method, text, sizeof text, NULL);
    class_handle owner = record_get_method_class(self, capture->method->method);
    record_print_class_name(self, owner, text, sizeof text, NULL);
    record_get_class_attribs(self, owner);
    record_is_value_class(self, owner);
    record_as_cor_info_type(self, owner);
    record_get_array_rank(self, owner);
}

static void ask_in_trap(void *argument)
{
    struct capture *capture = argument;
    ask_what_upstream_expects(capture);
    capture_foresee_questions(capture);
}

void capture_ask_extra_questions(struct capture *capture)
{
    if (!capture->log.active)
        return;
    capture->asking_extra = true;
    name_callees(capture);
    capture->runtime->vt->run_with_error_trap(capture->runtime, ask_in_trap, capture);
}
