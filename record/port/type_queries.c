// Irregular queries about types, calls and the contents of objects.
#include "record/port/port.h"

bool record_resolve_virtual_method(struct jit_info *self, struct devirtualization *info)
{
    struct capture *capture = capture_of(self);
    struct resolve_virtual_method_key key = {info->virtual_method, info->object_class, info->context,
                                             .has_token = info->virtual_token != NULL};
    if (info->virtual_token != NULL)
        encode_resolved_token(capture, PACKET_RESOLVE_TOKEN, &key.token, info->virtual_token);
    memset(&info->method, 0, sizeof *info - offsetof(struct devirtualization, method));
    RUNTIME_CALL call = call_begin(capture, PACKET_RESOLVE_VIRTUAL_METHOD, RECORD(&key));
    bool result = capture->answers->resolve_virtual_method(capture->runtime, info);
    struct resolve_virtual_method_value value = {.result = result};
    encode_devirtualization_answer(capture, PACKET_RESOLVE_TOKEN, &value.answer, info);
    call_answered(&call, RECORD(&value));
    return result;
}

bool record_convert_pinvoke_calli_to_call(struct jit_info *self, struct resolved_token *token, bool must_convert)
{
    struct capture *capture = capture_of(self);
    struct convert_pinvoke_calli_to_call_key key = {token->scope, token->token};
    RUNTIME_CALL call = call_begin(capture, PACKET_CONVERT_PINVOKE_CALLI_TO_CALL, RECORD(&key));
    bool result = capture->runtime->vt->convert_pinvoke_calli_to_call(capture->runtime, token, must_convert);
    call_answered(&call, RECORD(&(struct convert_pinvoke_calli_to_call_value){result ? token->method : 0}));
    return result;
}

uint32_t record_get_class_gclayout(struct jit_info *self, class_handle cls, uint8_t *slots)
{
    struct capture *capture = capture_of(self);
    struct jit_info *runtime = capture->runtime;
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_CLASS_GCLAYOUT, RECORD(&cls));
    uint32_t result = runtime->vt->get_class_gclayout(runtime, cls, slots);
    uint32_t size = runtime->vt->is_value_class(runtime, cls) ? runtime->vt->get_class_size(runtime, cls)
                                                              : runtime->vt->get_heap_class_size(runtime, cls);
    uint32_t count = (size + 7) / 8;
    call_answered(&call, RECORD(&(struct get_class_gclayout_value){
                             capture_encode_blob(capture, PACKET_GET_CLASS_GCLAYOUT, slots, count), count, result}));
    return result;
}

static struct get_type_layout_value encode_layout(struct capture *capture, unsigned pool, uint32_t result,
                                                  const struct type_layout_node *nodes, size_t count)
{
    if (result == TYPE_LAYOUT_FAILED)
        count = 0;
    struct wire_type_layout_node *stored = capture_scratch(capture, count * sizeof *stored);
    for (size_t i = 0; stored != NULL && i < count; i++)
        encode_type_layout_node(capture, pool, &stored[i], &nodes[i]);
    return (struct get_type_layout_value){result, capture_encode_blob(capture, pool, stored, count * sizeof *stored),
                                          (uint32_t)count};
}

void capture_ask_longest_layout(struct capture *capture, class_handle cls)
{
    if (call_log_has(&capture->log, PACKET_GET_TYPE_LAYOUT, &cls))
        return;
    struct type_layout_node nodes[256];
    size_t count = COUNT_OF(nodes);
    memset(nodes, 0, sizeof nodes);
    uint32_t result = capture->runtime->vt->get_type_layout(capture->runtime, cls, nodes, &count);
    struct get_type_layout_value value = encode_layout(capture, PACKET_GET_TYPE_LAYOUT, result, nodes, count);
    call_log_add(&capture->log, PACKET_GET_TYPE_LAYOUT, ENTRY_EXTRA_ANSWER, RECORD(&cls), RECORD(&value));
}

uint32_t record_get_type_layout(struct jit_info *self, class_handle cls, struct type_layout_node *nodes, size_t *count)
{
    struct capture *capture = capture_of(self);
    struct partial_type_layout_key key = {cls, *count};
    RUNTIME_CALL call = call_begin(capture, PACKET_PARTIAL_TYPE_LAYOUT, RECORD(&key));
    uint32_t result = capture->runtime->vt->get_type_layout(capture->runtime, cls, nodes, count);
    // The two maps have values alike, and the shorter key is the start of the longer.
    if (result != TYPE_LAYOUT_PARTIAL) {
        call.map_id = PACKET_GET_TYPE_LAYOUT;
        call.key.size = sizeof(struct get_type_layout_key);
    }
    struct get_type_layout_value value = encode_layout(capture, call.map_id, result, nodes, *count);
    call_answered(&call, RECORD(&value));
    return result;
}

int32_t record_get_exact_classes(struct jit_info *self, class_handle base, int32_t capacity, class_handle *classes)
{
    struct capture *capture = capture_of(self);
    struct get_exact_classes_key key = {base, capacity};
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_EXACT_CLASSES, RECORD(&key));
    int32_t count = capture->runtime->vt->get_exact_classes(capture->runtime, base, capacity, classes);
    size_t size = count > 0 ? (size_t)count * sizeof *classes : 0;
    call_answered(&call, RECORD(&(struct get_exact_classes_value){
                             count, capture_encode_blob(capture, PACKET_GET_EXACT_CLASSES, classes, size)}));
    return count;
}

static void answer_with_content(struct runtime_call *call, bool result, const uint8_t *buffer, int32_t size)
{
    uint32_t content = capture_encode_blob(call->capture, call->map_id, buffer, result ? (size_t)size : 0);
    call_answered(call, RECORD(&(struct get_object_content_value){result, content}));
}

bool record_get_static_field_content(struct jit_info *self, field_handle field, uint8_t *buffer, int32_t size,
                                     int32_t offset, bool ignore_movable)
{
    struct capture *capture = capture_of(self);
    struct get_static_field_content_key key = {field, size, ignore_movable, offset};
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_STATIC_FIELD_CONTENT, RECORD(&key));
    bool result =
        capture->answers->get_static_field_content(capture->runtime, field, buffer, size, offset, ignore_movable);
    answer_with_content(&call, result, buffer, size);
    return result;
}

bool record_get_object_content(struct jit_info *self, object_handle object, uint8_t *buffer, int32_t size,
                               int32_t offset)
{
    struct capture *capture = capture_of(self);
    struct get_object_content_key key = {object, size, offset};
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_OBJECT_CONTENT, RECORD(&key));
    bool result = capture->answers->get_object_content(capture->runtime, object, buffer, size, offset);
    answer_with_content(&call, result, buffer, size);
    return result;
}
