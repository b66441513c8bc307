#include "shared/support/buffer.h"

#include <stdio.h>
#include <string.h>

void *buffer_extend(struct buffer *buffer, size_t size)
{
    // One byte is always spare, for buffer_text.
    if (buffer->bytes == NULL || size >= buffer->capacity - buffer->size) {
        size_t needed = buffer->size + size + 64;
        buffer->capacity = needed > buffer->capacity * 2 ? needed : buffer->capacity * 2;
        buffer->bytes = must_resize(buffer->bytes, buffer->capacity, 1);
    }
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    if (size > 0)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    char brief[256]; // spares most texts a second formatting
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length <= 0)
        return;
    if ((size_t)length < sizeof brief) {
        memcpy(buffer_extend(buffer, (size_t)length), brief, (size_t)length + 1);
        return;
    }
    va_start(arguments, format);
    vsnprintf(buffer_extend(buffer, (size_t)length), (size_t)length + 1, format, arguments);
    va_end(arguments);
}

const char *buffer_text(struct buffer *buffer)
{
    *(char *)buffer_extend(buffer, 0) = '\0';
    return (const char *)buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
