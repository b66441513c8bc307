// A few contexts that go to a worker together. They lie, already opened, in memory that the parent mapped before it
// forked, so a pointer into it holds in every worker.
#pragma once

#include "replay/pool/intake.h"

enum {
    BATCH_CONTEXT_LIMIT = 128,
    CACHE_LINE_SIZE = 64,
};

struct batch_item {
    uint64_t number;
    const struct context *context; // NULL if it is damaged
    char *cause;                   // of the damage, or of the death of a worker; such an item is not run again
    unsigned stage;
};

struct batch {
    struct batch *next;
    size_t first_chunk;
    size_t chunk_count;
    size_t used;
    size_t count;
    struct batch_item items[BATCH_CONTEXT_LIMIT];
    bool done;
    struct buffer results; // a 64-bit size and the bytes for each item that has no cause
};

// The batches that are not yet delivered, oldest first.
struct batch_queue {
    struct intake *intake;
    bool holds_entry; // the intake's entry is in no batch yet
    uint8_t *memory;
    size_t memory_size;
    bool *chunk_is_taken;
    size_t window; // in chunks: how far the others may run ahead of a slow context
    size_t batches_made;
    struct batch *first;
    struct batch **end;
};

bool batch_queue_open(struct batch_queue *queue, struct intake *intake, struct error *error);
// NULL at the end of the input, and until older batches have made room.
struct batch *batch_queue_fill(struct batch_queue *queue);
// Delivers the oldest batches, as far as they are done. False when the job wants no more.
bool batch_queue_deliver(struct batch_queue *queue);
void batch_queue_close(struct batch_queue *queue);
