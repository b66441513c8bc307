// The names of a method and of an assembly, as metadata has them.
#include "replay/port/port.h"

const char *replay_get_method_name_from_metadata(struct jit_info *self, method_handle method, const char **class_name,
                                                 const char **name_space, const char **enclosing_names,
                                                 size_t enclosing_capacity)
{
    const unsigned id = PACKET_GET_METHOD_NAME_FROM_METADATA;
    struct replay *replay = replay_of(self);
    struct get_method_name_from_metadata_key key = {method, class_name != NULL, name_space != NULL,
                                                    (uint32_t)enclosing_capacity};
    const struct get_method_name_from_metadata_value *value = replay_answer(replay, id, &key);
    if (class_name != NULL)
        *class_name = replay_decode_string(replay, id, value->class_name);
    if (name_space != NULL)
        *name_space = replay_decode_string(replay, id, value->name_space);
    const uint8_t *offsets =
        replay_decode_blob(replay, id, value->enclosing_names, enclosing_capacity * sizeof(uint32_t));
    for (size_t i = 0; enclosing_names != NULL && i < enclosing_capacity; i++)
        enclosing_names[i] =
            offsets != NULL ? replay_decode_string(replay, id, load_u32(offsets + i * sizeof(uint32_t))) : NULL;
    return replay_decode_string(replay, id, value->result);
}

const char *replay_get_class_assembly_name(struct jit_info *self, class_handle cls)
{
    struct replay *replay = replay_of(self);
    const struct get_class_assembly_name_value *value = replay_find(replay, PACKET_GET_CLASS_ASSEMBLY_NAME, &cls);
    if (value != NULL)
        return replay_decode_string(replay, PACKET_GET_CLASS_ASSEMBLY_NAME, value->result);
    return replay_is_owner(replay, cls) ? notes_text(&replay->context->notes, NOTE_ASSEMBLY) : "<unknown assembly>";
}
