#include "replay/pool/parts.h"
#include "shared/collection/context_copy.h"

#include <sys/param.h>

enum {
    CHUNK_SIZE = 1 << 20, // ten to twenty milliseconds of compiling
    WINDOW_CHUNKS = 24,
    WINDOW_CHUNKS_PER_WORKER = 4,
};

static size_t stored_size(size_t context_size)
{
    return roundup(sizeof(struct stored_context) + context_size, (size_t)CACHE_LINE_SIZE);
}

struct batch_item *batch_runnable(struct batch *batch, size_t index)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->items[i].cause == NULL && index-- == 0)
            return &batch->items[i];
    }
    return NULL;
}

bool batch_queue_open(struct batch_queue *queue, struct intake *intake, struct error *error)
{
    size_t window = WINDOW_CHUNKS + (size_t)WINDOW_CHUNKS_PER_WORKER * intake->options->workers;
    size_t chunks = window + howmany(stored_size(CONTEXT_SIZE_LIMIT + CONTEXT_FRAMING_SIZE), CHUNK_SIZE);
    *queue = (struct batch_queue){
        .intake = intake,
        .memory = shared_memory_map(chunks * CHUNK_SIZE, error),
        .memory_size = chunks * CHUNK_SIZE,
        .chunk_is_taken = must_allocate(chunks, sizeof(bool)),
        .window = window,
        .end = &queue->first,
    };
    return queue->memory != NULL;
}

// The lowest free run, so that the same few pages serve again and again. A giant may reach past the window.
static bool find_chunks(const struct batch_queue *queue, size_t count, size_t *first)
{
    *first = 0;
    for (size_t chunk = 0; *first < queue->window; chunk++) {
        if (queue->chunk_is_taken[chunk])
            *first = chunk + 1;
        else if (chunk + 1 - *first == count)
            return true;
    }
    return false;
}

static bool hold_entry(struct batch_queue *queue)
{
    queue->holds_entry = queue->holds_entry || intake_next(queue->intake);
    return queue->holds_entry;
}

static size_t entry_size(const struct intake *intake)
{
    return intake->is_damaged ? 0 : stored_size(intake->entry.context.size);
}

static const struct context *store(const struct intake *intake, struct stored_context *place)
{
    const struct entry *entry = &intake->entry;
    const struct context *original = &entry->context;
    struct context *copy = &place->context;
    place->number = entry->number;
    place->unread_in = intake->is_unread ? (uint32_t)(entry->input - intake->inputs.items) : NONE;
    place->offset = entry->offset;
    copy->size = original->size;
    if (intake->is_unread)
        return copy;
    *copy = *original;
    copy->bytes = memcpy(place + 1, original->bytes, original->size);
    context_rebase(copy, original->bytes);
    return copy;
}

static void add_entry(struct batch_queue *queue, struct batch *batch)
{
    struct intake *intake = queue->intake;
    struct batch_item *item = &batch->items[batch->count++];
    *item = (struct batch_item){.number = intake->entry.number, .count = intake->entry.count};
    queue->holds_entry = false;
    if (!intake->is_damaged) {
        item->context = store(intake, (void *)(queue->memory + batch->first_chunk * CHUNK_SIZE + batch->used));
        batch->used += entry_size(intake);
    } else {
        item->cause = must_duplicate(intake->damage.text);
    }
}

struct batch *batch_queue_fill(struct batch_queue *queue)
{
    if (!hold_entry(queue))
        return NULL;
    size_t first_size = entry_size(queue->intake);
    size_t chunk_count = first_size == 0 ? 1 : howmany(first_size, CHUNK_SIZE);
    size_t first_chunk;
    if (!find_chunks(queue, chunk_count, &first_chunk))
        return NULL;
    memset(queue->chunk_is_taken + first_chunk, true, chunk_count);
    struct batch *batch = must_allocate(1, sizeof *batch);
    batch->first_chunk = first_chunk;
    batch->chunk_count = chunk_count;
    // The first batches are small, so that a short run uses every worker too.
    size_t limit = 1 + queue->batches_made++ / queue->intake->options->workers;
    do {
        add_entry(queue, batch);
    } while (batch->count < limit && batch->count < BATCH_CONTEXT_LIMIT && hold_entry(queue) &&
             batch->used + entry_size(queue->intake) <= chunk_count * CHUNK_SIZE);
    *queue->end = batch;
    queue->end = &batch->next;
    return batch;
}

static void drop_first(struct batch_queue *queue)
{
    struct batch *batch = queue->first;
    queue->first = batch->next;
    if (queue->first == NULL)
        queue->end = &queue->first;
    memset(queue->chunk_is_taken + batch->first_chunk, false, batch->chunk_count);
    if (batch->first_chunk + batch->chunk_count > queue->window)
        shared_memory_discard(queue->memory + batch->first_chunk * CHUNK_SIZE, batch->chunk_count * CHUNK_SIZE);
    for (size_t i = 0; i < batch->count; i++)
        free(batch->items[i].cause);
    buffer_free(&batch->results);
    free(batch);
}

static bool deliver_batch(struct intake *intake, const struct batch *batch)
{
    const uint8_t *next_result = batch->results.bytes;
    // They have left this core's cache by now, and the misses of one sweep overlap.
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t at = 0; batch->items[i].context != NULL && at < offsetof(struct context, packet_offsets);
             at += CACHE_LINE_SIZE)
            __builtin_prefetch((const uint8_t *)batch->items[i].context + at);
    }
    for (size_t i = 0; i < batch->count; i++) {
        const struct batch_item *item = &batch->items[i];
        struct work_result result = {.number = item->number,
                                     .count = item->count,
                                     .cause = item->cause,
                                     .context = item->context,
                                     .stage = item->stage};
        if (item->cause != NULL) {
            result.status = item->context != NULL ? WORK_DIED : WORK_DAMAGED;
        } else {
            result.bytes = (struct span){next_result + sizeof(uint64_t), load_u64(next_result)};
            next_result = result.bytes.bytes + result.bytes.size;
        }
        if (!intake_deliver(intake, result))
            return false;
    }
    return true;
}

bool batch_queue_deliver(struct batch_queue *queue)
{
    while (queue->first != NULL && queue->first->done) {
        if (!deliver_batch(queue->intake, queue->first))
            return false;
        drop_first(queue);
    }
    return true;
}

void batch_queue_close(struct batch_queue *queue)
{
    while (queue->first != NULL)
        drop_first(queue);
    if (queue->memory != NULL)
        shared_memory_unmap(queue->memory, queue->memory_size);
    free(queue->chunk_is_taken);
}
