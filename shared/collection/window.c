#include "shared/collection/window.h"

#include <stdlib.h>

#include "shared/support/memory.h"

enum {
    FIRST_READ_SIZE = 16 << 10,
    // Small enough for the bytes to be still in the processor's cache when they are checked and copied.
    LARGEST_READ_SIZE = 128 << 10,
};

// Bytes move only when a fair share of them has been consumed, which keeps the cost linear on any input.
static void make_room(struct window *window)
{
    if (window->start > 0 && window->start >= window_size(window) / 4) {
        memmove(window->storage, window_bytes(window), window_size(window));
        window->end -= window->start;
        window->start = 0;
    }
    if (window->capacity - window->end < window->read_size) {
        window->capacity = window->end + window->end / 2 + window->read_size;
        window->storage = must_resize(window->storage, window->capacity, 1);
    }
}

bool window_fill(struct window *window, size_t size)
{
    while (window_size(window) < size && window->stop == FLOW_BYTES) {
        if (window->read_size < LARGEST_READ_SIZE)
            window->read_size = window->read_size ? window->read_size * 2 : FIRST_READ_SIZE;
        make_room(window);
        size_t count = window->read_size;
        window->stop = window->read(window->source, window->storage + window->end, &count, &window->cause);
        if (window->stop == FLOW_BYTES)
            window->end += count;
    }
    return window_size(window) >= size;
}

void window_restart(struct window *window, uint64_t offset)
{
    window->start = window->end = window->read_size = 0;
    window->offset = offset;
    window->stop = FLOW_BYTES;
}

void window_free(struct window *window)
{
    free(window->storage);
    window->storage = NULL;
    window->capacity = 0;
    window_restart(window, 0);
}

enum flow window_read_stream(void *stream, uint8_t *to, size_t *size, struct error *error)
{
    return stream_read(stream, to, size, error);
}
