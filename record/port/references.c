// Finds out what the handles in a compile's answers stand for: for those who read the context, and for its identity,
// to which one handle would otherwise be as good as another.
#include "record/port/port.h"

// In a profile, the numbers up to this one stand for what the runtime could not record.
#define LAST_UNKNOWN_HANDLE 33

static void refer_to_method(struct capture *capture, method_handle method, bool is_stored)
{
    struct description description;
    if (references_meet(&capture->references, method + !is_stored) &&
        names_describe_callee(capture, method, &description))
        references_add_method(&capture->references, method, &description, is_stored && !capture->setup->origin.is_lean);
}

static void refer_to_class(struct capture *capture, class_handle class)
{
    struct description description;
    if (references_meet(&capture->references, class) && names_describe_class(capture, class, &description))
        references_add_class(&capture->references, class, &description, !capture->setup->origin.is_lean);
}

// Its class is referred to with it.
static void refer_by_name(struct capture *capture, name_printer *print, uint64_t handle)
{
    if (!references_meet(&capture->references, handle + 2))
        return;
    struct speller speller = {.runtime = capture->runtime, .buffer = &capture->other_name};
    speller.buffer->length = 0;
    spell_printed(&speller, print, handle);
    references_add_fingerprint(&capture->references, hash_64(speller.buffer->text, speller.buffer->length));
}

static void refer_to_literal(struct capture *capture, const struct construct_string_literal_key *key)
{
    struct jit_info *runtime = capture->runtime;
    int32_t length = runtime->vt->get_string_literal(runtime, key->module, key->token, NULL, 0, 0);
    uint16_t *text = length > 0 ? capture_scratch(capture, (size_t)length * sizeof *text) : NULL;
    if (text != NULL && runtime->vt->get_string_literal(runtime, key->module, key->token, text, length, 0) == length)
        references_add_fingerprint(&capture->references, hash_64(text, (size_t)length * sizeof *text));
}

static void refer_to_call(struct capture *capture, const struct get_call_info_key *question,
                          const struct get_call_info_value *answer)
{
    refer_to_method(capture, answer->info.method, true);
    // Shared code is called for one of many instantiations.
    if (question->token.method != answer->info.method &&
        question->token.method_spec_size + answer->info.sig.method_inst_count > 0)
        refer_to_method(capture, question->token.method, false);
}

static void follow_answer(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    const struct jit_info_vtable *slots = capture->runtime->vt;
    switch (map_id) {
    case PACKET_RESOLVE_TOKEN:
        refer_to_class(capture, ((const struct resolve_token_value *)value)->token.cls);
        refer_by_name(capture, slots->print_field_name, ((const struct resolve_token_value *)value)->token.field);
        break;
    case PACKET_EMBED_GENERIC_HANDLE:
        refer_by_name(capture, slots->print_method_name, ((const struct embed_generic_handle_key *)key)->token.method);
        break;
    case PACKET_GET_STATIC_FIELD_CONTENT:
        refer_to_class(capture, slots->get_field_class(capture->runtime, load_u64(key)));
        break;
    case PACKET_CONSTRUCT_STRING_LITERAL:
        refer_to_literal(capture, key);
        break;
    case PACKET_GET_CALL_INFO:
        refer_to_call(capture, key, value);
        break;
    case PACKET_RESOLVE_VIRTUAL_METHOD:
        refer_to_class(capture, ((const struct resolve_virtual_method_key *)key)->object_class);
        refer_to_method(capture, ((const struct resolve_virtual_method_value *)value)->answer.method, true);
        break;
    case PACKET_CAN_INLINE:
        refer_to_method(capture, ((const struct can_inline_key *)key)->callee, true);
        break;
    case PACKET_GET_METHOD_INFO:
    case PACKET_GET_FUNCTION_ENTRY_POINT:
    case PACKET_GET_FUNCTION_FIXED_ENTRY_POINT:
    case PACKET_GET_ADDRESS_OF_PINVOKE_TARGET:
    case PACKET_GET_METHOD_VTABLE_OFFSET:
        refer_to_method(capture, load_u64(key), true);
        break;
    case PACKET_EMBED_CLASS_HANDLE:
    case PACKET_GET_NEW_HELPER:
    case PACKET_GET_NEW_ARR_HELPER:
    case PACKET_GET_BOX_HELPER:
    case PACKET_GET_RUNTIME_TYPE_POINTER:
        refer_to_class(capture, load_u64(key));
        break;
    case PACKET_GET_TYPE_FOR_BOX:
    case PACKET_GET_OBJECT_TYPE:
        refer_to_class(capture, load_u64(value));
        break;
    default:
        break;
    }
}

static void refer_to_profiled(struct capture *capture, uint32_t item, uint64_t handle)
{
    if (item == PROFILE_ITEM_CLASS)
        refer_to_class(capture, handle);
    else
        refer_to_method(capture, handle, true);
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

void capture_find_references(struct capture *capture)
{
    capture_visit_answers(capture, (answer_visitor *[]){follow_answer, NULL});
    capture_visit_profiles(capture, refer_to_profiled);
}
