// What only a Checked build of the JIT asks outside an error trap, in its asserts and dumps.
#include "record/port/port.h"

static void add_known(struct capture *capture, unsigned map_id, uint64_t handle, uint32_t answer)
{
    call_log_add(&capture->log, map_id, ENTRY_EXTRA_ANSWER, RECORD(&handle), RECORD(&answer));
}

static void answer_about_field(struct capture *capture, field_handle field, bool is_static)
{
    add_known(capture, PACKET_IS_FIELD_STATIC, field, is_static);
    if (!is_static && tier_is_optimized(capture->facts.tier))
        record_is_value_class(&capture->info, record_get_field_class(&capture->info, field));
}

bool capture_answer_checked_jit(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    struct jit_info *self = &capture->info;
    // A compiler that is asked for a type's size adds a check of it to its output.
    bool in_runtime = capture->setup->origin.host == HOST_RUNTIME;
    const struct get_call_info_value *call = value;
    switch (map_id) {
    case PACKET_GET_CALL_INFO:
        if (tier_is_optimized(capture->facts.tier) && call->info.kind != CALL_KIND_DIRECT)
            add_known(capture, PACKET_GET_METHOD_ATTRIBS, call->info.method, call->info.method_flags);
        break;
    case PACKET_GET_METHOD_INFO:
        if (((const struct get_method_info_value *)value)->result)
            record_get_method_attribs(self, load_u64(key));
        break;
    case PACKET_GET_FIELD_INFO:
        answer_about_field(capture, ((const struct get_field_info_key *)key)->token.field,
                           ((const struct get_field_info_value *)value)->info.flags & FIELD_FLAG_STATIC);
        break;
    case PACKET_GET_CLASS_GCLAYOUT:
        if (((const struct get_class_gclayout_value *)value)->result > 0)
            record_get_class_attribs(self, load_u64(key));
        break;
    case PACKET_IS_INTRINSIC_TYPE:
        if (load_u32(value) != 0 && in_runtime)
            record_get_class_size(self, load_u64(key));
        break;
    case PACKET_GET_HEAP_CLASS_SIZE:
        if (in_runtime)
            record_can_allocate_on_stack(self, load_u64(key));
        break;
    default:
        return false;
    }
    return true;
}

void capture_answer_checked_profile(struct capture *capture, uint32_t item, uint64_t handle)
{
    struct const_lookup entry;
    if (item == PROFILE_ITEM_METHOD && !call_log_has(&capture->log, PACKET_GET_FUNCTION_FIXED_ENTRY_POINT, &handle))
        record_get_function_fixed_entry_point(&capture->info, handle, false, &entry);
}
