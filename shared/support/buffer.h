// Growing bytes, text or an array. A zeroed buffer is empty. Not for the shim: see memory.h.
#pragma once

#include <stdint.h>

#include "shared/support/memory.h"

struct buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
};

// Adds `size` uninitialised bytes and returns where they start.
void *buffer_extend(struct buffer *buffer, size_t size) __attribute__((returns_nonnull));
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_printf(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The contents as a string; its terminator is not counted in `size`.
const char *buffer_text(struct buffer *buffer);
void buffer_free(struct buffer *buffer);
