// Irregular queries that answer with text.
#include "record/port/port.h"

// The four print queries are stored alike, and always with their whole text.
static size_t record_print(struct jit_info *self, unsigned id, uint64_t handle, char *buffer, size_t capacity,
                           size_t *required)
{
    struct capture *capture = capture_of(self);
    const struct jit_info_vtable *slots = capture->runtime->vt;
    name_printer *print = id == PACKET_PRINT_METHOD_NAME  ? slots->print_method_name
                          : id == PACKET_PRINT_CLASS_NAME ? slots->print_class_name
                          : id == PACKET_PRINT_FIELD_NAME ? slots->print_field_name
                                                          : slots->print_object_description;
    RUNTIME_CALL call = call_begin(capture, id, RECORD(&handle));
    size_t needed = 0;
    size_t written = print(capture->runtime, handle, buffer, capacity, &needed);
    if (required != NULL)
        *required = needed;

    char *text = buffer;
    size_t length = written;
    if (needed > capacity) {
        text = capture_scratch(capture, needed);
        length = text != NULL ? print(capture->runtime, handle, text, needed, NULL) : 0;
    }
    call_answered(&call, RECORD(&(struct print_method_name_value){
                             (uint32_t)needed, capture_encode_blob(capture, id, text, length), (uint32_t)length}));
    return written;
}

size_t record_print_method_name(struct jit_info *self, method_handle handle, char *buffer, size_t capacity,
                                size_t *required)
{
    return record_print(self, PACKET_PRINT_METHOD_NAME, handle, buffer, capacity, required);
}

size_t record_print_class_name(struct jit_info *self, class_handle handle, char *buffer, size_t capacity,
                               size_t *required)
{
    return record_print(self, PACKET_PRINT_CLASS_NAME, handle, buffer, capacity, required);
}

size_t record_print_field_name(struct jit_info *self, field_handle handle, char *buffer, size_t capacity,
                               size_t *required)
{
    return record_print(self, PACKET_PRINT_FIELD_NAME, handle, buffer, capacity, required);
}

size_t record_print_object_description(struct jit_info *self, object_handle handle, char *buffer, size_t capacity,
                                       size_t *required)
{
    return record_print(self, PACKET_PRINT_OBJECT_DESCRIPTION, handle, buffer, capacity, required);
}

int32_t record_get_string_literal(struct jit_info *self, module_handle module, uint32_t token, uint16_t *buffer,
                                  int32_t capacity, int32_t start)
{
    struct capture *capture = capture_of(self);
    struct get_string_literal_key key = {module, token, capacity, start};
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_STRING_LITERAL, RECORD(&key));
    int32_t length = capture->runtime->vt->get_string_literal(capture->runtime, module, token, buffer, capacity, start);
    int32_t copied = length < capacity ? length : capacity;
    size_t size = copied > 0 ? (size_t)copied * sizeof *buffer : 0;
    call_answered(&call, RECORD(&(struct get_string_literal_value){
                             length, capture_encode_blob(capture, PACKET_GET_STRING_LITERAL, buffer, size)}));
    return length;
}
