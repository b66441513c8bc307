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

void spell_text(struct speller *speller, const char *text)
{
    size_t length = strlen(text);
    if (make_room(speller, length + 1)) {
        memcpy(speller->buffer->text + speller->buffer->length, text, length);
        speller->buffer->length += length;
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
