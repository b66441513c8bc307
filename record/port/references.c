// Finds out what the handles in a compile's answers stand for: for those who read the context, and for its identity,
// to which one handle would otherwise be as good as another.
#include "record/port/port.h"

// In a profile, the numbers up to this one stand for what the runtime could not record.
#define LAST_UNKNOWN_HANDLE 33

enum {
    HANDLE_TYPE_CLASS = 1,
    HANDLE_TYPE_METHOD = 2,
    TOKEN_KIND_CLASS = 0x01,
    TOKEN_KIND_LDTOKEN = 0x17,
    TOKEN_KIND_NEW_ARRAY = 0x41,
    IS_ENUM = 1, // of no, maybe and yes
};

static void refer(struct capture *capture, enum reference_kind kind, uint64_t handle)
{
    references_meet(&capture->references, kind, handle);
}

static void refer_to_call(struct capture *capture, const struct get_call_info_key *question,
                          const struct get_call_info_value *answer)
{
    refer(capture, REFERENCE_CALLEE, answer->info.method);
    // Shared code is called for one of many instantiations.
    if (question->token.method != answer->info.method && answer->info.sig.method_inst_count > 0)
        refer(capture, REFERENCE_INSTANTIATION, question->token.method);
    if (answer->info.stub_lookup.kind.needs_runtime_lookup) {
        capture_keep_instantiation(capture, &question->token);
        capture_keep_instantiation(capture, &question->constrained);
    }
}

static void refer_to_embedded(struct capture *capture, const struct wire_resolved_token *token,
                              const struct embed_generic_handle_value *answer)
{
    uint64_t handle = answer->handle.compile_time_handle;
    if (answer->handle.handle_type == HANDLE_TYPE_CLASS)
        refer(capture, REFERENCE_CLASS, handle);
    else if (answer->handle.handle_type == HANDLE_TYPE_METHOD)
        refer(capture, REFERENCE_METHOD_NAME, handle);
    if (answer->handle.lookup.kind.needs_runtime_lookup ||
        (answer->handle.handle_type == HANDLE_TYPE_METHOD && token->token_kind == TOKEN_KIND_LDTOKEN))
        capture_keep_instantiation(capture, token);
}

static bool describe_enum_of_new_array(struct capture *capture, const struct wire_token_question *question,
                                       class_handle array, struct description *description)
{
    struct jit_info *runtime = capture->runtime;
    class_handle known = 0;
    runtime->vt->get_child_type(runtime, array, &known);
    if (known != 0)
        return false;
    struct resolved_token element = {question->context, question->scope, question->token,
                                     .token_kind = TOKEN_KIND_CLASS};
    runtime->vt->resolve_token(runtime, &element);
    return runtime->vt->is_enum(runtime, element.cls, NULL) == IS_ENUM &&
           names_describe(capture, (struct reference){REFERENCE_CLASS, element.cls}, description);
}

// Asked for the element of an array of enums, the runtime gives only the underlying type. So a class's name lacks it.
static void name_enums_in(struct capture *capture, const struct wire_token_question *question,
                          const struct resolve_token_value *answer)
{
    unsigned table = question->token >> 24;
    uint64_t handle = table == TABLE_METHOD_SPEC ? answer->token.method : answer->token.cls;
    bool is_new_array = question->token_kind == TOKEN_KIND_NEW_ARRAY;
    bool may_be_written = question->scope == capture->method->scope &&
                          (table == TABLE_TYPE_SPEC || table == TABLE_MEMBER_REF || table == TABLE_METHOD_SPEC);
    struct description description;
    bool is_described =
        (is_new_array && describe_enum_of_new_array(capture, question, handle, &description)) ||
        (may_be_written && names_describe_token(capture, capture->method->method, question->token, true, &description));
    // A token that shows no enum must leave the turn to one that does.
    if (is_described && references_meet_token(&capture->references, handle, 0))
        references_add(&capture->references, (struct reference){REFERENCE_TOKEN, token_number(handle, 0)},
                       &description);
}

// What follows from the tokens in the IL.
static bool follow_tokens(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    switch (map_id) {
    case PACKET_RESOLVE_TOKEN:
        refer(capture, REFERENCE_CLASS, ((const struct resolve_token_value *)value)->token.cls);
        refer(capture, REFERENCE_FIELD, ((const struct resolve_token_value *)value)->token.field);
        name_enums_in(capture, key, value);
        return true;
    case PACKET_EMBED_GENERIC_HANDLE:
        refer_to_embedded(capture, &((const struct embed_generic_handle_key *)key)->token, value);
        return true;
    case PACKET_GET_READY_TO_RUN_HELPER:
        capture_keep_instantiation(capture, &((const struct get_ready_to_run_helper_key *)key)->token);
        return true;
    case PACKET_EMBED_METHOD_HANDLE:
        refer(capture, REFERENCE_METHOD_NAME, load_u64(key));
        return true;
    case PACKET_GET_STATIC_FIELD_CONTENT:
        refer(capture, REFERENCE_CLASS, capture->runtime->vt->get_field_class(capture->runtime, load_u64(key)));
        refer(capture, REFERENCE_FIELD, load_u64(key));
        return true;
    case PACKET_GET_CALL_INFO:
        refer_to_call(capture, key, value);
        return true;
    case PACKET_CAN_INLINE:
        refer(capture, REFERENCE_CALLEE, ((const struct can_inline_key *)key)->callee);
        return true;
    case PACKET_GET_FUNCTION_ENTRY_POINT:
    case PACKET_GET_FUNCTION_FIXED_ENTRY_POINT:
    case PACKET_GET_ADDRESS_OF_PINVOKE_TARGET:
    case PACKET_GET_METHOD_VTABLE_OFFSET:
        refer(capture, REFERENCE_CALLEE, load_u64(key));
        return true;
    case PACKET_EMBED_CLASS_HANDLE:
    case PACKET_GET_NEW_HELPER:
    case PACKET_GET_NEW_ARR_HELPER:
    case PACKET_GET_BOX_HELPER:
    case PACKET_GET_RUNTIME_TYPE_POINTER:
    case PACKET_GET_IS_CLASS_INITED_FLAG_ADDRESS:
        refer(capture, REFERENCE_CLASS, load_u64(key));
        return true;
    case PACKET_GET_TYPE_FOR_BOX:
        refer(capture, REFERENCE_CLASS, load_u64(value));
        return true;
    default:
        return capture_follow_contents(capture, map_id, key, value);
    }
}

// The inlinees, whose IL has more tokens, and what follows from the objects that the program has made.
static bool follow_objects(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    switch (map_id) {
    case PACKET_GET_METHOD_INFO:
        refer(capture, REFERENCE_CALLEE, load_u64(key));
        return true;
    case PACKET_RESOLVE_VIRTUAL_METHOD:
        refer(capture, REFERENCE_CLASS, ((const struct resolve_virtual_method_key *)key)->object_class);
        refer(capture, REFERENCE_CALLEE, ((const struct resolve_virtual_method_value *)value)->answer.method);
        return true;
    case PACKET_GET_OBJECT_TYPE:
    case PACKET_GET_STATIC_FIELD_CURRENT_CLASS:
        refer(capture, REFERENCE_CLASS, load_u64(value));
        return true;
    default:
        return false;
    }
}

static void refer_to_profiled(struct capture *capture, uint32_t item, uint64_t handle)
{
    refer(capture, item == PROFILE_ITEM_CLASS ? REFERENCE_CLASS : REFERENCE_CALLEE, handle);
}

void capture_visit_profiles(struct capture *capture, profile_visitor *visit)
{
    for (const struct held_copy *copy = capture->held_copies; copy != NULL; copy = copy->next) {
        const struct pgo_schema_entry *schema = copy->schema;
        for (const struct pgo_schema_entry *entry = schema; entry < schema + copy->schema_count; entry++) {
            uint32_t item = entry->kind & PROFILE_ITEM_MASK;
            for (int32_t i = 0; (item == PROFILE_ITEM_CLASS || item == PROFILE_ITEM_METHOD) && i < entry->count; i++) {
                uint64_t handle = load_u64((const uint8_t *)copy->words + entry->offset + (size_t)i * sizeof handle);
                if (handle > LAST_UNKNOWN_HANDLE && handle % sizeof(uint32_t) == 0)
                    visit(capture, item, handle);
            }
        }
    }
}

static bool has_better_name(struct references *references, struct reference reference)
{
    return reference.kind == REFERENCE_METHOD_NAME &&
           (references_have_met(references, REFERENCE_CALLEE, reference.handle) ||
            references_have_met(references, REFERENCE_INSTANTIATION, reference.handle));
}

// Describes what was met since the last call.
static void describe_references(struct capture *capture)
{
    struct references *references = &capture->references;
    struct reference reference;
    struct description description;
    for (references_prefetch(references); references_next(references, &reference);)
        if (!has_better_name(references, reference) && names_describe(capture, reference, &description))
            references_add(references, reference, &description);
}

void capture_find_references(struct capture *capture)
{
    capture_visit_answers(capture, follow_objects);
    capture_visit_profiles(capture, refer_to_profiled);
    // A token means the same for as long as its module's id is the same, and a lean context has no other use for them.
    if (capture->references.is_lean) {
        describe_references(capture);
        if (!capture->references.lacks_module)
            return;
    }
    capture_visit_answers(capture, follow_tokens);
    describe_references(capture);
}
