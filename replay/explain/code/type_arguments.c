#include "replay/explain/code/type_arguments.h"

#include <ctype.h>

#include "replay/explain/code/listing.h"

enum {
    CALLS_FOLLOWED_LIMIT = 64 // since methods may call each other in a circle
};

enum element_type type_spec_take(struct span *spec, uint32_t *variable)
{
    enum element_type element = blob_take_element(spec);
    if (element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE)
        blob_take_type(spec);
    *variable = element == ELEMENT_CLASS_VARIABLE || element == ELEMENT_METHOD_VARIABLE ? blob_take_number(spec) : 0;
    return element;
}

// Where the brackets open that close just before `end`, or `end` if none do.
static const char *last_brackets(const char *name, const char *end)
{
    if (end == name || end[-1] != ']')
        return end;
    const char *at = end - 1;
    for (int depth = 1; depth > 0 && at > name; depth += (*at == ']') - (*at == '['))
        at--;
    return at;
}

// Of the list that closes just before `end`. Empty when it has no such argument.
static struct span argument_before(const char *name, const char *end, unsigned long index)
{
    const char *at = last_brackets(name, end);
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

// Of "Class[A,B]:Method[C](...)" or "Class[A,B]".
static struct span type_argument(const char *owner, bool is_of_method, unsigned long index)
{
    const char *end = owner + strcspn(owner, ":");
    if (is_of_method && *(end += strcspn(end, "(")) == '\0')
        return (struct span){0};
    return argument_before(owner, end, index);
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

static bool opens_array(const char *at)
{
    return at[0] == '[' && (at[1] == ']' || at[1] == ',' || at[1] == '*');
}

// Moves `at` on to the next array in a type's name whose element is no array, and gives that element's name without
// type arguments. Empty at the end.
static struct span next_element(const char *name, const char **at)
{
    while ((*at = strchr(*at, '[')) != NULL) {
        const char *array = (*at)++, *end = opens_array(array) ? last_brackets(name, array) : name, *start = end;
        while (start > name && strchr("[,(", start[-1]) == NULL)
            start--;
        if (start < end && (end == array || !opens_array(end)) && end[-1] != ']')
            return (struct span){(const uint8_t *)start, (size_t)(end - start)};
    }
    return (struct span){0};
}

static bool can_underlie_enum(struct span name)
{
    static const char *const words[] = {"byte", "sbyte", "short", "ushort", "int",  "uint",
                                        "long", "ulong", "nint",  "nuint",  "char", "bool"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (name.size == strlen(words[i]) && memcmp(name.bytes, words[i], name.size) == 0)
            return true;
    return false;
}

static unsigned count_integer_arrays(const char *name)
{
    unsigned count = 0;
    const char *at = name;
    // A method's parameters follow from its type arguments.
    const char *end = strchrnul(name, '(');
    for (struct span element; (element = next_element(name, &at)).size > 0 && at <= end;)
        count += can_underlie_enum(element);
    return count;
}

static bool has_array_of(const char *name, struct span wanted)
{
    const char *at = name;
    for (struct span element; (element = next_element(name, &at)).size > 0;)
        if (element.size == wanted.size && memcmp(element.bytes, wanted.bytes, wanted.size) == 0)
            return true;
    return false;
}

bool may_hide_enum(const struct handles *handles, uint64_t handle)
{
    return count_integer_arrays(handles_name(handles, handle)) > 0;
}

// What the arrays of integers in a class's name are really of. "-" keeps the place of true integers before an enum.
struct enum_list {
    struct buffer *text;
    struct handles *handles;
    const char *class_name;
    unsigned seen, written;
    unsigned calls_followed;
};

// Those that `type` has arrays of, where the class's name has none.
static void list_enums_of(struct enum_list *list, const char *type)
{
    const char *at = type;
    for (struct span element; (element = next_element(type, &at)).size > 0;) {
        const char *name = (const char *)element.bytes;
        if (can_underlie_enum(element)) {
            list->seen++;
        } else if (name[0] != '!' && !starts_with(name, "System.__Canon") && !has_array_of(list->class_name, element)) {
            for (; list->written < list->seen; list->written++)
                buffer_printf(list->text, "%s-", list->written > 0 ? ", " : "");
            buffer_printf(list->text, "%s%.*s", list->written > 0 ? ", " : "", (int)(at - 1 - name), name);
            list->written = ++list->seen;
        }
    }
}

// As the call wrote it, "Class[A,B]" and then a method's "[C]", if that was recorded. Else as the owner's name has it.
static struct span exact_argument(const struct subject *token, bool is_of_method, unsigned long index)
{
    const char *written = token->written[0], *end = written + strlen(written);
    if (!is_of_method && strchr(token->owner, ':') != NULL)
        end = last_brackets(written, end);
    struct span plain = type_argument(token->owner, is_of_method, index), exact = argument_before(written, end, index);
    return plain.size > 0 && exact.size > 0 && memchr(exact.bytes, '!', exact.size) == NULL ? exact : plain;
}

static void list_enums_of_argument(struct enum_list *list, struct span argument, bool is_element)
{
    if (argument.size == 0)
        return;
    struct buffer type = {0};
    buffer_printf(&type, "%.*s%s", (int)argument.size, argument.bytes, is_element ? "[]" : "");
    list_enums_of(list, buffer_text(&type));
    buffer_free(&type);
}

// False if it is damaged, or a function pointer.
static bool skip_type(struct span *spec, unsigned depth)
{
    uint32_t variable;
    enum element_type element = type_spec_take(spec, &variable);
    bool has_inner = element == ELEMENT_VECTOR || element == ELEMENT_ARRAY || element == ELEMENT_POINTER ||
                     element == ELEMENT_INSTANTIATION;
    if (depth >= METADATA_DEPTH_LIMIT || element == ELEMENT_FUNCTION_POINTER ||
        (has_inner && !skip_type(spec, depth + 1)))
        return false;
    for (uint32_t count = element == ELEMENT_INSTANTIATION ? blob_take_number(spec) : 0; count > 0; count--)
        if (!skip_type(spec, depth + 1))
            return false;
    if (element == ELEMENT_ARRAY)
        blob_take_number(spec);                                      // the rank
    for (int list = 0; element == ELEMENT_ARRAY && list < 2; list++) // the sizes, then the lower bounds
        for (uint32_t count = blob_take_number(spec); count > 0 && spec->bytes != NULL; count--)
            blob_take_number(spec);
    return spec->bytes != NULL;
}

// The signature of one of the type arguments that a token gives. Empty when it has no such argument.
static struct span passed_argument(const struct subject *call, bool is_of_method, uint32_t index)
{
    struct span spec = call->type_specs[is_of_method];
    uint8_t first = blob_take_byte(&spec);
    if ((!is_of_method && (first != ELEMENT_INSTANTIATION || !skip_type(&spec, 0))) || blob_take_number(&spec) <= index)
        return (struct span){0};
    for (struct span start = spec; skip_type(&spec, 0); start = spec)
        if (index-- == 0)
            return (struct span){start.bytes, start.size - spec.size};
    return (struct span){0};
}

static void list_enums_of_spec(struct enum_list *list, const struct subject *token, struct span spec, bool is_in_array);

// An inlinee may have its type argument from another inlinee's, so the calls are followed until one shows an enum.
static void list_enums_of_variable(struct enum_list *list, const struct subject *token, bool is_of_method,
                                   uint32_t index, bool is_element)
{
    unsigned seen = list->seen, written = list->written;
    struct span argument = exact_argument(token, is_of_method, index);
    list_enums_of_argument(list, argument, is_element);
    if (list->seen == seen || list->written > written)
        return;
    unsigned seen_after = list->seen;
    struct subjects calls = handles_subjects(list->handles, SUBJECTS_ARRAY_TOKENS, token->exact);
    LIST_EACH (call, calls) {
        if (call->exact == token->exact || list->calls_followed++ >= CALLS_FOLLOWED_LIMIT)
            continue;
        list->seen = seen;
        list_enums_of_spec(list, call, passed_argument(call, is_of_method, index), is_element);
        if (list->written > written)
            break;
    }
    list->seen = list->seen > seen_after ? list->seen : seen_after;
}

static void list_enums_of_spec(struct enum_list *list, const struct subject *token, struct span spec, bool is_in_array)
{
    for (uint32_t variable; spec.size > 0 && spec.bytes != NULL;) {
        enum element_type element = type_spec_take(&spec, &variable);
        if (element == ELEMENT_CLASS_VARIABLE || element == ELEMENT_METHOD_VARIABLE)
            list_enums_of_variable(list, token, element == ELEMENT_METHOD_VARIABLE, variable, is_in_array);
        list->seen += is_in_array && ((element > ELEMENT_VOID && element < ELEMENT_FLOAT) ||
                                      element == ELEMENT_NATIVE_INT || element == ELEMENT_NATIVE_UINT);
        is_in_array = element == ELEMENT_VECTOR || element == ELEMENT_ARRAY;
    }
}

// Those that come from type arguments. A compiler gives no signature, so there any may be an element.
static void list_enums_of_token(struct enum_list *list, const struct subject *token)
{
    struct span spec = token->type_specs[0], of_call = token->type_specs[1], argument;
    bool has_places = count_integer_arrays(list->class_name) > 1;
    for (unsigned of_method = 0; spec.size + of_call.size == 0 && of_method <= 1; of_method++)
        for (unsigned i = 0; (argument = exact_argument(token, of_method, i)).size > 0; i++)
            if (strspn((const char *)argument.bytes, "abcdefghijklmnopqrstuvwxyz") < argument.size ||
                (has_places && can_underlie_enum(argument)))
                list_enums_of_argument(list, argument, true);
    // Nor does it say how an inlinee got its arguments from another inlinee, so any of that one's may be it.
    struct subjects calls = handles_subjects(list->handles, SUBJECTS_ARRAY_TOKENS, token->exact);
    LIST_EACH (call, calls)
        if (spec.size + of_call.size == 0 && list->written == 0 && call->exact != token->exact &&
            list->calls_followed++ < CALLS_FOLLOWED_LIMIT) {
            list->seen = 0;
            list_enums_of_token(list, call);
        }
    list_enums_of_spec(list, token, spec, false);
    for (uint32_t i = 0; token->known.kind == NUMBER_METHOD && (argument = passed_argument(token, true, i)).size > 0;
         i++)
        list_enums_of_spec(list, token, argument, false);
}

// "[A,B]:[C](", to stand in for the owner's name.
static void append_exact_owner(struct buffer *text, const struct subject *token)
{
    struct span argument;
    for (unsigned of_method = 0; of_method <= 1; of_method++) {
        buffer_printf(text, "[");
        for (unsigned i = 0; (argument = exact_argument(token, of_method, i)).size > 0; i++)
            buffer_printf(text, "%s%.*s", i > 0 ? "," : "", (int)argument.size, argument.bytes);
        buffer_printf(text, "]%c", of_method ? '(' : ':');
    }
}

static void list_recorded_enums(struct enum_list *list, const char *recorded, struct subjects tokens)
{
    struct buffer owner = {0}, type = {0};
    LIST_EACH (token, tokens)
        if (owner.size == 0 && token->detail[0] != '\0')
            append_exact_owner(&owner, token);
    append_instantiated(&type, recorded, owner.size > 0 ? buffer_text(&owner) : "");
    buffer_free(&owner);
    // Of a new array, only the element is recorded.
    if (strchr(list->class_name, ':') == NULL &&
        opens_array(last_brackets(list->class_name, list->class_name + strlen(list->class_name))))
        buffer_printf(&type, "[]");
    list_enums_of(list, buffer_text(&type));
    buffer_free(&type);
}

void append_hidden_enums(struct buffer *text, struct handles *handles, uint64_t handle)
{
    if (!may_hide_enum(handles, handle))
        return;
    struct enum_list list = {text, handles, .class_name = handles_name(handles, handle)};
    struct subjects tokens = handles_subjects(handles, SUBJECTS_ARRAY_TOKENS, handle);
    const char *recorded = handles_name(handles, token_number(handle, 0));
    if (recorded[0] != '\0') {
        list_recorded_enums(&list, recorded, tokens);
        return;
    }
    size_t start = text->size;
    LIST_EACH (token, tokens) {
        list.seen = 0;
        list_enums_of_token(&list, token);
        // Another assembly's token has no name here, so the method that has it must do.
        if (token->detail[0] != '\0' && list.seen < count_integer_arrays(list.class_name))
            buffer_printf(text, "%san enum in %s", text->size > start ? ", " : "", token->detail);
        if (text->size > start)
            return;
    }
}
