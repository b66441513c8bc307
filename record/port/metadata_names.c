// The names of a method and of an assembly, as metadata has them.
#include "record/port/port.h"

static uint32_t encode_names(struct capture *capture, const char *const *names, size_t count)
{
    uint32_t *offsets = names != NULL && count > 0 ? capture_scratch(capture, count * sizeof *offsets) : NULL;
    for (size_t i = 0; offsets != NULL && i < count; i++)
        offsets[i] = capture_encode_string(capture, PACKET_GET_METHOD_NAME_FROM_METADATA, names[i]);
    return capture_encode_blob(capture, PACKET_GET_METHOD_NAME_FROM_METADATA, offsets, count * sizeof *offsets);
}

const char *record_get_method_name_from_metadata(struct jit_info *self, method_handle method, const char **class_name,
                                                 const char **name_space, const char **enclosing_names,
                                                 size_t enclosing_capacity)
{
    const unsigned id = PACKET_GET_METHOD_NAME_FROM_METADATA;
    struct capture *capture = capture_of(self);
    struct get_method_name_from_metadata_key key = {method, class_name != NULL, name_space != NULL,
                                                    (uint32_t)enclosing_capacity};
    if (class_name != NULL)
        *class_name = NULL;
    if (name_space != NULL)
        *name_space = NULL;
    for (size_t i = 0; enclosing_names != NULL && i < enclosing_capacity; i++)
        enclosing_names[i] = NULL;
    RUNTIME_CALL call = call_begin(capture, id, RECORD(&key));
    const char *name = capture->runtime->vt->get_method_name_from_metadata(
        capture->runtime, method, class_name, name_space, enclosing_names, enclosing_capacity);
    struct get_method_name_from_metadata_value value;
    value.result = capture_encode_string(capture, id, name);
    value.class_name = capture_encode_string(capture, id, class_name != NULL ? *class_name : NULL);
    value.name_space = capture_encode_string(capture, id, name_space != NULL ? *name_space : NULL);
    value.enclosing_names = encode_names(capture, enclosing_names, enclosing_capacity);
    call_answered(&call, RECORD(&value));
    return name;
}

const char *runtime_assembly_name(struct jit_info *runtime, class_handle cls)
{
    return runtime->vt->get_class_assembly_name(runtime, cls);
}
