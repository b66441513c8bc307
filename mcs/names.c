#include "mcs/names.h"

#include "shared/format/method_name.h"
#include "shared/support/text.h"

// The print packets share one layout.
static struct span printed_name(const struct packets *packets, unsigned id, uint64_t handle)
{
    struct map map = packets_map(packets, id);
    const struct print_class_name_value *value = map_find(&map, &handle);
    struct span name = value != NULL ? map_blob(&map, value->text) : (struct span){0};
    if (name.size > 0)
        name.size = strnlen((const char *)name.bytes, name.size);
    return name;
}

static bool append_span(struct buffer *text, struct span name)
{
    if (name.size > 0)
        text_append_safe(text, (const char *)name.bytes, name.size);
    return name.size > 0;
}

static bool append_qualified(struct buffer *text, const char *name_space, const char *name)
{
    if (name == NULL)
        return false;
    if (name_space != NULL && name_space[0] != '\0') {
        text_append_safe(text, name_space, strlen(name_space));
        buffer_append(text, ".", 1);
    }
    text_append_safe(text, name, strlen(name));
    return true;
}

// The notes name only methods, but a method's name starts with that of its class.
static bool append_class_of_named_method(struct buffer *text, const struct packets *packets, uint64_t cls)
{
    struct map classes = packets_map(packets, PACKET_GET_METHOD_CLASS);
    struct span names = packets->context->notes.sections[NOTE_METHOD_NAMES];
    uint64_t method;
    struct method_name name;
    while (method_names_next(&names, &method, &name)) {
        const struct get_method_class_value *value = map_find(&classes, &method);
        if (value != NULL && value->result == cls)
            return append_span(text, (struct span){(const uint8_t *)name.text, name.parts.class_arguments_end});
    }
    return false;
}

static bool append_class_from_metadata(struct buffer *text, const struct packets *packets, uint64_t cls)
{
    struct map map = packets_map(packets, PACKET_GET_CLASS_NAME_FROM_METADATA);
    const struct get_class_name_from_metadata_value *value =
        map_find(&map, &(struct get_class_name_from_metadata_key){.cls = cls, .wants_name_space = true});
    return value != NULL &&
           append_qualified(text, map_string(&map, value->name_space), map_string(&map, value->result));
}

bool names_append_class(struct buffer *text, const struct packets *packets, uint64_t cls)
{
    return append_class_of_named_method(text, packets, cls) ||
           append_span(text, printed_name(packets, PACKET_PRINT_CLASS_NAME, cls)) ||
           append_class_from_metadata(text, packets, cls);
}

static bool append_member(struct buffer *text, const struct packets *packets, uint64_t cls, struct span name)
{
    if (name.size > 0 && names_append_class(text, packets, cls))
        buffer_append(text, ":", 1);
    return append_span(text, name);
}

bool names_append_field(struct buffer *text, const struct packets *packets, uint64_t cls, uint64_t field)
{
    if (append_member(text, packets, cls, printed_name(packets, PACKET_PRINT_FIELD_NAME, field)))
        return true;
    // A release JIT seldom asks for a field's name, but the class alone helps.
    if (!names_append_class(text, packets, cls))
        return false;
    buffer_printf(text, ":<field>");
    return true;
}

static bool append_method_from_metadata(struct buffer *text, const struct packets *packets, uint64_t method)
{
    struct map map = packets_map(packets, PACKET_GET_METHOD_NAME_FROM_METADATA);
    for (uint32_t i = 0; i < map.count; i++) {
        const struct get_method_name_from_metadata_key *key = map_key(&map, i);
        const struct get_method_name_from_metadata_value *value = map_value(&map, i);
        const char *name = map_string(&map, value->name);
        if (key->method != method || name == NULL)
            continue;
        if (append_qualified(text, map_string(&map, value->name_space), map_string(&map, value->class_name)))
            buffer_append(text, ":", 1);
        return append_qualified(text, NULL, name);
    }
    return false;
}

bool names_append_method(struct buffer *text, const struct packets *packets, uint64_t method)
{
    struct method_name name;
    if (method_names_find(packets->context->notes.sections[NOTE_METHOD_NAMES], method, &name))
        return append_qualified(text, NULL, name.text);
    struct map classes = packets_map(packets, PACKET_GET_METHOD_CLASS);
    const struct get_method_class_value *owner = map_find(&classes, &method);
    return append_member(text, packets, owner != NULL ? owner->result : 0,
                         printed_name(packets, PACKET_PRINT_METHOD_NAME, method)) ||
           append_method_from_metadata(text, packets, method);
}

void names_append_compiled_method(struct buffer *text, const struct context *context)
{
    const char *noted = notes_text(&context->notes, NOTE_METHOD_NAME);
    struct packets packets;
    struct compiled_method method;
    struct error ignored;
    if (noted[0] != '\0')
        text_append_safe(text, noted, strlen(noted));
    else if (!packets_open(&packets, context, &ignored) || !packets_compiled_method(&packets, &method, &ignored) ||
             !names_append_method(text, &packets, method.info.method))
        buffer_printf(text, "<unknown>");
}
