// Looks ahead in a flow of bytes. It reads rather than maps, so bytes that were checked cannot change or vanish.
#pragma once

#include "shared/collection/stream.h"

typedef enum flow window_reader(void *source, uint8_t *to, size_t *size, struct error *error);

// Set `read` and `source`, and zero the rest.
struct window {
    window_reader *read;
    void *source;
    struct buffer storage; // free it when done
    size_t start;
    size_t read_size; // grows as reading goes on, so that fetching one context reads little
    uint64_t offset;  // of the first byte in the flow
    enum flow stop;   // what comes after the last byte; FLOW_BYTES while that is unknown
    struct error cause;
};

// Reads until `size` bytes are there, which moves them. False when the flow stops first.
bool window_fill(struct window *window, size_t size);
// Forgets the bytes and the stop: the source goes on at `offset`.
void window_restart(struct window *window, uint64_t offset);

static inline const uint8_t *window_bytes(const struct window *window)
{
    return window->storage.bytes + window->start;
}

static inline size_t window_size(const struct window *window)
{
    return window->storage.size - window->start;
}

static inline bool window_need(struct window *window, size_t size)
{
    return window_size(window) >= size || window_fill(window, size);
}

static inline void window_consume(struct window *window, size_t size)
{
    window->start += size;
    window->offset += size;
}
