#include "replay/explain/code/type_arguments.h"

#include <ctype.h>

#include "replay/explain/code/listing.h"

enum element_type type_spec_take(struct span *spec, uint32_t *variable)
{
    enum element_type element = blob_take_element(spec);
    if (element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE)
        blob_take_type(spec);
    *variable = element == ELEMENT_CLASS_VARIABLE || element == ELEMENT_METHOD_VARIABLE ? blob_take_number(spec) : 0;
    return element;
}

// Of "Class[A,B]:Method[C](...)" or "Class[A,B]". Empty when it has no such argument.
static struct span type_argument(const char *owner, bool is_of_method, unsigned long index)
{
    const char *end = owner + strcspn(owner, ":");
    if (is_of_method && *(end += strcspn(end, "(")) == '\0')
        return (struct span){0};
    if (end == owner || end[-1] != ']')
        return (struct span){0};
    const char *at = end - 1;
    for (int depth = 1; depth > 0 && at > owner; depth += (*at == ']') - (*at == '['))
        at--;
    const char *start = ++at;
    for (int depth = 0; at < end; depth += (*at == '[') - (*at == ']'), at++) {
        if (depth > 0 || (*at != ',' && *at != ']'))
            continue;
        if (index-- == 0)
            return (struct span){(const uint8_t *)start, (size_t)(at - start)};
        start = at + 1;
    }
    return (struct span){0};
}

void append_instantiated(struct buffer *text, const char *written, const char *owner)
{
    for (const char *at = written; (at = strchr(at, '!')) != NULL;) {
        size_t marks = strspn(at, "!");
        char *after = (char *)at + marks;
        struct span argument = isdigit((unsigned char)*after)
                                   ? type_argument(owner, marks > 1, strtoul(after, &after, 10))
                                   : (struct span){0};
        if (argument.size > 0) {
            buffer_printf(text, "%.*s%.*s", (int)(at - written), written, (int)argument.size, argument.bytes);
            written = after;
        }
        at = after;
    }
    buffer_append(text, written, strlen(written));
}

bool may_hide_enum(const struct handles *handles, uint64_t cls)
{
    static const char *const arrays[] = {"byte[", "short[", "int[", "long[", "char[", "bool["};
    struct known_number known = handles_named(handles, cls);
    for (size_t i = 0; known.kind == NUMBER_CLASS && i < COUNT_OF(arrays); i++)
        if (strstr(known.name, arrays[i]) != NULL)
            return handles_name(handles, token_number(cls, 0))[0] == '\0';
    return false;
}

// As an array, unless it is a primitive or shared, or the class's name shows that array.
static void append_if_hidden(struct buffer *text, const struct subject *token, struct span argument)
{
    const char *name = (const char *)argument.bytes;
    if (argument.size == 0 || strspn(name, "abcdefghijklmnopqrstuvwxyz") >= argument.size ||
        starts_with(name, "System.__Canon"))
        return;
    size_t start = text->size;
    buffer_printf(text, "%.*s[", (int)argument.size, name);
    if (strstr(token->known.name, buffer_text(text) + start) != NULL)
        text->size = start;
    else
        buffer_printf(text, "]");
}

// The type arguments that are elements of the token's arrays. A compiler gives no signature, so there any may be.
static void append_elements(struct buffer *text, const struct subject *token)
{
    struct span spec = token->type_specs[0], argument;
    for (unsigned of_method = 0; spec.size == 0 && of_method <= 1; of_method++)
        for (unsigned i = 0; (argument = type_argument(token->owner, of_method, i)).size > 0; i++)
            append_if_hidden(text, token, argument);
    bool is_in_array = false;
    for (uint32_t variable; spec.size > 0 && spec.bytes != NULL;) {
        enum element_type element = type_spec_take(&spec, &variable);
        if (is_in_array && (element == ELEMENT_CLASS_VARIABLE || element == ELEMENT_METHOD_VARIABLE))
            append_if_hidden(text, token, type_argument(token->owner, element == ELEMENT_METHOD_VARIABLE, variable));
        is_in_array = element == ELEMENT_VECTOR || element == ELEMENT_ARRAY;
    }
}

void append_hidden_enums(struct buffer *text, struct handles *handles, uint64_t cls)
{
    const char *recorded = handles_name(handles, token_number(cls, 0));
    if (strcmp(recorded, handles_name(handles, cls)) != 0)
        buffer_append(text, recorded, strlen(recorded));
    struct subjects tokens =
        may_hide_enum(handles, cls) ? handles_subjects(handles, SUBJECTS_ARRAY_TOKENS, cls) : (struct subjects){0};
    size_t start = text->size;
    LIST_EACH (token, tokens) {
        append_elements(text, token);
        // Another assembly's token has no name here, so the method that has it must do.
        if (token->detail[0] != '\0')
            buffer_printf(text, "an enum in %s", token->detail);
        if (text->size > start)
            return;
    }
}
