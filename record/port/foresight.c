// What another JIT, or this one under other options, most often asks beyond what was recorded. Each question is about
// something that the compile has already made the runtime load, or about a helper in the core library.
#include "record/port/port.h"

static void ask_helper(struct capture *capture, uint32_t helper)
{
    if (helper != HELPER_UNDEF && !call_log_has(&capture->log, PACKET_GET_HELPER_FTN, &helper))
        record_get_reloc_type_hint(&capture->info, capture_ask_helper(capture, helper));
}

static void ask_entry_point(struct capture *capture, method_handle method)
{
    struct get_function_entry_point_key key = {method, ACCESS_NOT_NULL};
    if (call_log_has(&capture->log, PACKET_GET_FUNCTION_ENTRY_POINT, &key))
        return;
    struct const_lookup entry;
    record_get_function_entry_point(&capture->info, method, &entry, key.access_flags);
    record_get_reloc_type_hint(&capture->info, entry.target);
}

static void ask_about_inlinee(struct capture *capture, const struct get_method_info_value *answer)
{
    if (!answer->result)
        return;
    method_handle method = answer->info.method;
    // The JIT asks for the signature of a call that stays, to learn the class of its result.
    struct sig_info sig;
    if (answer->info.arguments.result_class != 0)
        record_get_method_sig(&capture->info, method, &sig, 0);
    ask_entry_point(capture, method);
}

// A call that was inlined, made direct or removed may stay under another JIT.
static void ask_about_call(struct capture *capture, const struct get_call_info_value *answer)
{
    method_handle method = answer->info.method;
    if (answer->info.kind == CALL_KIND_VTABLE)
        record_get_method_vtable_offset(&capture->info, method, NULL, NULL, NULL);
    else if (answer->info.kind == CALL_KIND_DIRECT &&
             !(answer->info.method_flags & (METHOD_FLAG_PINVOKE | METHOD_FLAG_DELEGATE_INVOKE)))
        ask_entry_point(capture, method);
}

static void ask_about_class_initialization(struct capture *capture, class_handle owner)
{
    struct const_lookup address;
    int32_t offset;
    if (record_get_is_class_inited_flag_address(&capture->info, owner, &address, &offset))
        record_get_reloc_type_hint(&capture->info, address.target + (uint64_t)offset);
    for (int is_gc = 0; is_gc <= 1; is_gc++)
        if (record_get_static_base_address(&capture->info, owner, is_gc, &address))
            record_get_reloc_type_hint(&capture->info, address.target);
}

// An access that was removed may stay under another JIT.
static void ask_about_field(struct capture *capture, const struct get_field_info_key *question,
                            const struct get_field_info_value *answer)
{
    field_handle field = question->token.field;
    class_handle owner = question->token.cls;
    uint64_t address = answer->info.lookup.target;
    bool is_static = answer->info.flags & FIELD_FLAG_STATIC;
    bool needs_initialization = answer->info.flags & FIELD_FLAG_NEEDS_CLASS_INITIALIZATION;
    if (!call_log_has(&capture->log, PACKET_GET_FIELD_CLASS, &field))
        record_get_field_class(&capture->info, field);
    if (is_static && !call_log_has(&capture->log, PACKET_GET_CLASS_ATTRIBS, &owner))
        record_get_class_attribs(&capture->info, owner);
    if (!tier_is_optimized(capture->facts.tier))
        return;
    if (!call_log_has(&capture->log, PACKET_GET_FIELD_TYPE, &(struct get_field_type_key){field, 0}))
        record_get_field_type(&capture->info, field, NULL, 0);
    if (address != 0)
        record_get_reloc_type_hint(&capture->info, address);
    // With an address, the class's statics are already allocated.
    if (address != 0 && needs_initialization)
        ask_about_class_initialization(capture, owner);
}

static bool follow_up_optimized(struct capture *capture, unsigned map_id, const void *value)
{
    switch (map_id) {
    case PACKET_GET_CALL_INFO:
        ask_about_call(capture, value);
        break;
    case PACKET_GET_METHOD_INFO:
        ask_about_inlinee(capture, value);
        break;
    case PACKET_RESOLVE_VIRTUAL_METHOD:
        if (((const struct resolve_virtual_method_value *)value)->result)
            ask_entry_point(capture, ((const struct resolve_virtual_method_value *)value)->answer.method);
        break;
    case PACKET_GET_NEW_HELPER:
        ask_helper(capture, ((const struct get_new_helper_value *)value)->result);
        break;
    case PACKET_GET_NEW_ARR_HELPER:
    case PACKET_GET_CASTING_HELPER:
    case PACKET_GET_BOX_HELPER:
    case PACKET_GET_UN_BOX_HELPER:
        ask_helper(capture, load_u32(value));
        break;
    default:
        return false;
    }
    return true;
}

bool capture_foresee(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    if (map_id != PACKET_GET_FIELD_INFO)
        return tier_is_optimized(capture->facts.tier) && capture->setup->origin.host == HOST_RUNTIME &&
               follow_up_optimized(capture, map_id, value);
    ask_about_field(capture, key, value);
    return true;
}

// .NET 8 starts by compiling two of its own helpers, and until then has no address for them.
bool capture_may_foresee_constants(const struct capture *capture)
{
    static const char helpers[] = "System.Runtime.CompilerServices.CastHelpers:";
    return tier_is_optimized(capture->facts.tier) &&
           (port_layout.major > 8 || strncmp(capture->own.name.text, helpers, strlen(helpers)) != 0);
}

void capture_foresee_constants(struct capture *capture)
{
    for (size_t i = 0; i < COUNT_OF(common_helpers); i++)
        record_get_reloc_type_hint(&capture->info, capture_ask_helper(capture, common_helpers[i]));
    // A compiler would make its output depend on them.
    if (capture->setup->origin.host != HOST_RUNTIME || capture->setup->origin.architecture != ARCHITECTURE_X64)
        return;
    struct jit_flags flags = {0};
    capture->runtime->vt->get_jit_flags(capture->runtime, &flags, sizeof flags);
    for (size_t i = 0; i < COUNT_OF(foreseen_instruction_sets); i++) {
        uint32_t set = foreseen_instruction_sets[i];
        record_notify_instruction_set_usage(&capture->info, set, (flags.instruction_sets[set / 64] >> set % 64) & 1);
    }
}

void capture_ask_last_questions(void *argument)
{
    struct capture *capture = argument;
    if (!tier_is_optimized(capture->facts.tier) || capture->setup->origin.host != HOST_RUNTIME)
        return;
    capture_visit_profiles(capture, capture_answer_checked_profile);
    if (!capture->setup->thorough || !capture_may_foresee_constants(capture))
        return;
    for (uint32_t helper = HELPER_ULMOD + 1; helper <= last_general_helper[0]; helper++)
        if (!IS_LISTED(absent_helpers, helper))
            ask_helper(capture, helper);
}
