#include "record/guest/names/speller.h"

#include <stdlib.h>

enum {
    USUAL_NAME_SIZE = 256,
    // Nested instantiations can double a name at each level.
    NAME_SIZE_LIMIT = 16 << 20,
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

void spell_bytes(struct speller *speller, const char *bytes, size_t size)
{
    if (make_room(speller, size + 1)) {
        memcpy(speller->buffer->text + speller->buffer->length, bytes, size);
        speller->buffer->length += size;
    }
}

void spell_again(struct speller *speller, uint32_t start, uint32_t end)
{
    if (make_room(speller, end - start + 1))
        spell_bytes(speller, speller->buffer->text + start, end - start);
}

// By the codes of a signature blob.
static const struct {
    const char *word;
    const char *name; // in the namespace System
} primitives[] = {
    [ELEMENT_VOID] = {"void", "Void"},
    {"bool", "Boolean"},
    {"char", "Char"},
    {"sbyte", "SByte"},
    {"byte", "Byte"},
    {"short", "Int16"},
    {"ushort", "UInt16"},
    {"int", "Int32"},
    {"uint", "UInt32"},
    {"long", "Int64"},
    {"ulong", "UInt64"},
    {"float", "Single"},
    {"double", "Double"},
    [ELEMENT_POINTER] = {"ptr", NULL},
    [ELEMENT_BY_REF] = {"byref", NULL},
    [ELEMENT_NATIVE_INT] = {"nint", "IntPtr"},
    [ELEMENT_NATIVE_UINT] = {"nuint", "UIntPtr"},
};

void spell_exact_primitive(struct speller *speller, enum element_type element)
{
    const char *word = element < COUNT_OF(primitives) ? primitives[element].word : NULL;
    spell_text(speller, word != NULL ? word : "?");
}

void spell_shorten_primitive(struct speller *speller, uint32_t start)
{
    static const char space[] = "System.";
    if (speller->out_of_memory)
        return;
    char *text = speller->buffer->text + start;
    speller->buffer->text[speller->buffer->length] = '\0';
    if (strncmp(text, space, strlen(space)) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (primitives[i].name != NULL && strcmp(primitives[i].name, text + strlen(space)) == 0) {
            speller->buffer->length = start;
            spell_text(speller, primitives[i].word);
            return;
        }
    }
}

void spell_array_brackets(struct speller *speller, uint32_t rank)
{
    spell_text(speller, "[");
    for (; rank > 1 && !speller->out_of_memory; rank--)
        spell_text(speller, ",");
    spell_text(speller, "]");
}

void spell_printed(struct speller *speller, name_printer *print, uint64_t handle)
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
