#include "record/guest/names/speller.h"

#include <stdlib.h>

// printClassName and printMethodName.
typedef size_t name_printer(struct jit_info *runtime, uint64_t handle, char *buffer, size_t capacity, size_t *required);
// getTypeInstantiationArgument and getMethodInstantiationArgument.
typedef class_handle argument_getter(struct jit_info *runtime, uint64_t handle, uint32_t index);

enum {
    USUAL_NAME_SIZE = 256,
    // Nested instantiations can double a name at each level.
    NAME_SIZE_LIMIT = 16 << 20,
};

static const char *const jit_type_names[] = {
    "<UNDEF>", "void",  "bool",  "char",   "sbyte",  "byte", "short", "ushort", "int",   "uint",       "long", "ulong",
    "nint",    "nuint", "float", "double", "string", "ptr",  "byref", "struct", "class", "typedbyref", "var",
};

static bool make_room(struct speller *speller, size_t size)
{
    struct name_buffer *buffer = speller->buffer;
    size_t needed = buffer->length + size;
    if (needed <= buffer->capacity)
        return true;
    char *text = needed <= NAME_SIZE_LIMIT ? realloc(buffer->text, 2 * needed) : NULL;
    if (text == NULL) {
        speller->out_of_memory = true;
        return false;
    }
    buffer->text = text;
    buffer->capacity = 2 * needed;
    return true;
}

void spell_text(struct speller *speller, const char *text)
{
    size_t length = strlen(text);
    if (make_room(speller, length + 1)) {
        memcpy(speller->buffer->text + speller->buffer->length, text, length);
        speller->buffer->length += length;
    }
}

void spell_jit_type(struct speller *speller, uint32_t jit_type)
{
    spell_text(speller, jit_type_names[jit_type < COUNT_OF(jit_type_names) ? jit_type : 0]);
}

void spell_array_brackets(struct speller *speller, uint32_t rank)
{
    spell_text(speller, "[");
    for (; rank > 1 && !speller->out_of_memory; rank--)
        spell_text(speller, ",");
    spell_text(speller, "]");
}

bool jit_type_has_class(uint32_t jit_type)
{
    return jit_type == JIT_TYPE_VALUE_CLASS || jit_type == JIT_TYPE_CLASS;
}

static void spell_printed(struct speller *speller, name_printer *print, uint64_t handle)
{
    struct name_buffer *buffer = speller->buffer;
    for (size_t required = USUAL_NAME_SIZE; make_room(speller, required);) {
        size_t room = buffer->capacity - buffer->length;
        size_t length = print(speller->runtime, handle, buffer->text + buffer->length, room, &required);
        if (required <= room) {
            buffer->length += length;
            return;
        }
    }
}

void spell_method_name(struct speller *speller)
{
    spell_printed(speller, speller->runtime->vt->print_method_name, speller->method);
}

static void spell_arguments(struct speller *speller, argument_getter *get_argument, uint64_t handle)
{
    uint32_t count = 0;
    for (class_handle argument;
         !speller->out_of_memory && (argument = get_argument(speller->runtime, handle, count));) {
        spell_text(speller, count++ == 0 ? "[" : ",");
        spell_type(speller, argument);
    }
    if (count > 0)
        spell_text(speller, "]");
}

void spell_method_arguments(struct speller *speller)
{
    spell_arguments(speller, speller->runtime->vt->get_method_instantiation_argument, speller->method);
}

uint32_t spell_class(struct speller *speller, class_handle class)
{
    struct jit_info *runtime = speller->runtime;
    uint32_t rank = runtime->vt->get_array_rank(runtime, class);
    if (rank > 0) {
        class_handle element = 0;
        uint32_t jit_type = runtime->vt->get_child_type(runtime, class, &element);
        if (jit_type_has_class(jit_type))
            spell_class(speller, element);
        else
            spell_jit_type(speller, jit_type);
        spell_array_brackets(speller, rank);
        return spelled_length(speller);
    }
    spell_printed(speller, runtime->vt->print_class_name, class);
    uint32_t name_end = spelled_length(speller);
    spell_arguments(speller, runtime->vt->get_type_instantiation_argument, class);
    return name_end;
}

void spell_type(struct speller *speller, class_handle type)
{
    uint32_t jit_type = speller->runtime->vt->as_cor_info_type(speller->runtime, type);
    if (speller->canonical && jit_type == JIT_TYPE_CLASS)
        spell_text(speller, CANONICAL_TYPE);
    else if (jit_type_has_class(jit_type))
        spell_class(speller, type);
    else
        spell_jit_type(speller, jit_type);
}
