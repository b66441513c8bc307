#include "shared/collection/window.h"

enum {
    FIRST_READ_SIZE = 16 << 10,
    // Small enough for the bytes to be still in the processor's cache when they are checked and copied.
    LARGEST_READ_SIZE = 128 << 10,
};

// Bytes move only when a fair share of them has been consumed, which keeps the cost linear on any input.
static void drop_consumed(struct window *window)
{
    if (window->start > 0 && window->start >= window_size(window) / 4) {
        memmove(window->storage.bytes, window_bytes(window), window_size(window));
        window->storage.size -= window->start;
        window->start = 0;
    }
}

bool window_fill(struct window *window, size_t size)
{
    while (window_size(window) < size && window->stop == FLOW_BYTES) {
        if (window->read_size < LARGEST_READ_SIZE)
            window->read_size = window->read_size ? window->read_size * 2 : FIRST_READ_SIZE;
        drop_consumed(window);
        size_t count = window->read_size;
        window->stop =
            window->read(window->source, buffer_extend(&window->storage, window->read_size), &count, &window->cause);
        window->storage.size -= window->read_size - (window->stop == FLOW_BYTES ? count : 0);
    }
    return window_size(window) >= size;
}

void window_restart(struct window *window, uint64_t offset)
{
    window->start = window->storage.size = window->read_size = 0;
    window->offset = offset;
    window->stop = FLOW_BYTES;
}
