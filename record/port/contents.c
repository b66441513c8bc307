// Keeps what no handle tells: what literals and tables hold, and which instantiation a token names.
#include "record/port/port.h"

#include "shared/metadata/opcodes.h"

static void keep_literal(struct capture *capture, module_handle module, uint32_t token)
{
    struct jit_info *runtime = capture->runtime;
    if (!references_meet_token(&capture->references, module, token))
        return;
    int32_t length = runtime->vt->get_string_literal(runtime, module, token, NULL, 0, 0);
    size_t size = (size_t)length * sizeof(uint16_t);
    uint16_t *text = length >= 0 ? capture_scratch(capture, size + 1) : NULL;
    if (text != NULL && runtime->vt->get_string_literal(runtime, module, token, text, length, 0) == length)
        references_add_content(&capture->references, module, token, (struct span){(const uint8_t *)text, size});
}

static void keep_literals_of(struct capture *capture, module_handle module, struct span il)
{
    struct instruction instruction;
    for (size_t at = 0; at < il.size && il_decode(il, at, &instruction); at = instruction.end)
        if (instruction.operand == OPERAND_STRING)
            keep_literal(capture, module, load_u32(instruction.operand_bytes));
}

struct PACKED inlinee {
    struct get_method_info_key key;
    struct get_method_info_value value;
};

// The next of the module's methods that the JIT considered inlining, or NULL.
static const struct inlinee *next_inlinee(const struct call_log *log, module_handle module, uint32_t *link)
{
    while (*link != 0) {
        const struct log_entry *entry = call_log_follow(log, link);
        const struct inlinee *inlinee = (const void *)log_entry_bytes(entry);
        if (!entry->threw && inlinee->value.result && inlinee->value.info.scope == module)
            return inlinee;
    }
    return NULL;
}

// Before .NET 11, code that throws makes its literals from a token and the module. The JIT asks only about the module.
static void keep_late_literals(struct capture *capture, module_handle module)
{
    const struct method_info *method = capture->method;
    if (method->scope == module)
        keep_literals_of(capture, module, (struct span){method->il, method->il_size});
    const struct call_log *log = &capture->log;
    uint32_t link = log->tallies[PACKET_GET_METHOD_INFO].newest;
    for (const struct inlinee *inlinee; (inlinee = next_inlinee(log, module, &link)) != NULL;)
        keep_literals_of(capture, module, call_log_find_blob(log, PACKET_GET_METHOD_INFO, inlinee->value.info.il));
}

void capture_keep_instantiation(struct capture *capture, const struct wire_resolved_token *token)
{
    if (token->token == 0 || !references_meet_token(&capture->references, token->scope, token->token))
        return;
    method_handle method = capture->method->method;
    if (token->scope != capture->method->scope) {
        uint32_t link = capture->log.tallies[PACKET_GET_METHOD_INFO].newest;
        const struct inlinee *inlinee = next_inlinee(&capture->log, token->scope, &link);
        method = inlinee != NULL ? inlinee->key.method : 0;
    }
    struct description description;
    if (method != 0 && names_describe_token(capture, method, token->token, false, &description))
        references_add(&capture->references,
                       (struct reference){REFERENCE_TOKEN, token_number(token->scope, token->token)}, &description);
}

static void keep_table(struct capture *capture, field_handle field, uint64_t address, size_t size)
{
    if (address != 0 && size > 0 && references_meet_token(&capture->references, field, 0))
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        references_add_content(&capture->references, field, 0, (struct span){(const uint8_t *)address, size});
}

// Only a field that is read-only, and lies in the assembly's image, is a table.
static void keep_field(struct capture *capture, field_handle field, const struct wire_field_info *info)
{
    static const uint8_t sizes[] = {[JIT_TYPE_BYTE] = 1, [JIT_TYPE_SHORT] = 2, [JIT_TYPE_INT] = 4, [JIT_TYPE_LONG] = 8};
    if (!(info->flags & FIELD_FLAG_UNMANAGED) || !(info->flags & FIELD_FLAG_FINAL))
        return;
    size_t size = info->type == JIT_TYPE_VALUE_CLASS
                      ? capture->runtime->vt->get_class_size(capture->runtime, info->struct_type)
                  : info->type < COUNT_OF(sizes) ? sizes[info->type]
                                                 : 0;
    keep_table(capture, field, info->lookup.target, size);
}

bool capture_follow_contents(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    const struct construct_string_literal_key *literal = key;
    const struct get_array_initialization_data_key *array = key;
    // A compiler's addresses point to nothing, and asking it for a size would add to its output.
    bool has_tables = capture->setup->origin.host == HOST_RUNTIME;
    switch (map_id) {
    case PACKET_CONSTRUCT_STRING_LITERAL:
        keep_literal(capture, literal->module, literal->token);
        return true;
    case PACKET_EMBED_MODULE_HANDLE:
        keep_late_literals(capture, load_u64(key));
        return true;
    case PACKET_GET_ARRAY_INITIALIZATION_DATA:
        if (has_tables)
            keep_table(capture, array->field, load_u64(value), array->size);
        return has_tables;
    case PACKET_GET_FIELD_INFO:
        if (has_tables)
            keep_field(capture, ((const struct get_field_info_key *)key)->token.field,
                       &((const struct get_field_info_value *)value)->info);
        return has_tables;
    default:
        return false;
    }
}
