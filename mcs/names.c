#include "mcs/packets.h"

#include "shared/format/definitions.h"
#include "shared/format/method_name.h"
#include "shared/support/text.h"

// The print packets share one layout.
static struct span printed_name(const struct packets *packets, const char *query, uint64_t handle)
{
    struct row printed = packets_find(packets, query, handle);
    return row_blob(&printed, "text");
}

bool blob_append_text(struct buffer *text, struct span blob)
{
    size_t length = blob.size > 0 ? strnlen((const char *)blob.bytes, blob.size) : 0;
    text_append_safe(text, (const char *)blob.bytes, length);
    return length > 0;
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

// Format 1 names only methods, but a method's name starts with that of its class.
static bool append_class_of_named_method(struct buffer *text, const struct packets *packets, uint64_t cls)
{
    struct packet classes = packets_get(packets, "getMethodClass");
    struct span names = packets->context->notes.sections[NOTE_METHOD_NAMES];
    uint64_t method;
    struct method_name name;
    while (method_names_next(&names, &method, &name)) {
        struct row owner = packet_find(&classes, method);
        if (owner.bytes != NULL && row_number(&owner, "result") == cls)
            return blob_append_text(text, (struct span){(const uint8_t *)name.text, name.parts.class_arguments_end});
    }
    return false;
}

static bool append_class_from_metadata(struct buffer *text, const struct packets *packets, uint64_t cls)
{
    for (struct rows each = packets_rows(packets, "getClassNameFromMetadata"); rows_next(&each);)
        if (row_number(&each.key, "cls") == cls && row_number(&each.key, "wants_name_space"))
            return append_qualified(text, row_string(&each.value, "name_space"), row_string(&each.value, "result"));
    return false;
}

bool names_append_class(struct buffer *text, const struct packets *packets, uint64_t cls)
{
    return append_class_of_named_method(text, packets, cls) ||
           append_qualified(text, NULL, class_names_find(&packets->context->notes, cls)) ||
           blob_append_text(text, printed_name(packets, "printClassName", cls)) ||
           append_class_from_metadata(text, packets, cls);
}

static bool append_member(struct buffer *text, const struct packets *packets, uint64_t cls, struct span name)
{
    if (name.size > 0 && name.bytes[0] != '\0' && names_append_class(text, packets, cls))
        buffer_append(text, ":", 1);
    return blob_append_text(text, name);
}

bool names_append_field(struct buffer *text, const struct packets *packets, uint64_t cls, uint64_t field)
{
    if (append_member(text, packets, cls, printed_name(packets, "printFieldName", field)))
        return true;
    // A release JIT seldom asks for a field's name, but the class alone helps.
    if (!names_append_class(text, packets, cls))
        return false;
    buffer_printf(text, ":<field>");
    return true;
}

static bool append_method_from_metadata(struct buffer *text, const struct packets *packets, uint64_t method)
{
    for (struct rows each = packets_rows(packets, "getMethodNameFromMetadata"); rows_next(&each);) {
        const char *name = row_string(&each.value, "result");
        if (row_number(&each.key, "method") != method || name == NULL)
            continue;
        if (append_qualified(text, row_string(&each.value, "name_space"), row_string(&each.value, "class_name")))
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
    struct row owner = packets_find(packets, "getMethodClass", method);
    return append_member(text, packets, row_number(&owner, "result"),
                         printed_name(packets, "printMethodName", method)) ||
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
             !names_append_method(text, &packets, method.handle))
        buffer_printf(text, "<unknown>");
}

static void append_type(struct buffer *text, const struct packets *packets, uint64_t type, uint64_t cls)
{
    const struct meaning *meaning = meaning_of(layout_meanings(packets->layout, "jit_type"), type);
    bool has_class = type == layout_constant(packets->layout, "jit_type", "CLASS") ||
                     type == layout_constant(packets->layout, "jit_type", "VALUE_CLASS");
    if (!has_class || !names_append_class(text, packets, cls))
        buffer_printf(text, "%s", meaning != NULL ? meaning->text : "<unknown>");
}

void names_append_signature(struct buffer *text, const struct packets *packets, const struct compiled_method *method)
{
    const struct row *request = &method->request;
    uint64_t parameter = row_number(request, "info.arguments.arguments");
    buffer_append(text, "(", 1);
    for (uint64_t i = 0; i < row_number(request, "info.arguments.argument_count"); i++) {
        // Their keys also have the signature, which an argument list implies.
        struct row type = packets_search(packets, "getArgType", "argument", parameter).value;
        struct row cls = packets_search(packets, "getArgClass", "argument", parameter).value;
        struct row next = packets_find(packets, "getArgNext", parameter);
        buffer_append(text, ",", i > 0);
        append_type(text, packets, row_number(&type, "result"),
                    cls.bytes != NULL ? row_number(&cls, "result") : row_number(&type, "value_class"));
        parameter = row_number(&next, "result");
    }
    buffer_append(text, ")", 1);
    uint64_t result = row_number(request, "info.arguments.result_type");
    if (result != layout_constant(packets->layout, "jit_type", "VOID")) {
        buffer_append(text, ":", 1);
        append_type(text, packets, result, row_number(request, "info.arguments.result_class"));
    }
    if (row_is(request, "info.arguments.call_conv", "HAS_THIS"))
        buffer_printf(text, ":this");
}
