#include "replay/pool/parts.h"

enum {
    KEPT_BUFFER_SIZE = 1 << 20,
    PREFETCH_LIMIT = 256 << 10,
};

// An order is a count and as many pointers to contexts. Its reply is this, then a size and the bytes for each.
struct reply_header {
    uint64_t size;
    uint64_t inverted_size;
};

// In place of a size.
#define RETURNED UINT64_MAX

// Set in a worker only.
static struct worker_status *own_status;

void pool_mark_stage(unsigned stage)
{
    if (own_status != NULL)
        atomic_store_explicit(&own_status->stage, stage, memory_order_release);
}

static void empty_buffer(struct buffer *buffer)
{
    if (buffer->capacity > KEPT_BUFFER_SIZE)
        buffer_free(buffer);
    buffer->size = 0;
}

// Another core wrote the context. Reading it in one sweep costs far less than a cache miss for each query.
// These are real loads: a processor may drop prefetch hints, and a compiler a function that has only those.
static void prefetch(const struct context *context)
{
    // In our own contexts, all that the JIT asks for comes before the notes.
    size_t asked = context->has_notes ? context->packet_offsets[PACKET_NOTES] : context->size;
    size_t size = sizeof *context + (asked < PREFETCH_LIMIT ? asked : PREFETCH_LIMIT);
    for (size_t at = 0; at < size; at += CACHE_LINE_SIZE)
        (void)((const volatile uint8_t *)context)[at];
}

static void begin_context(const struct context *context)
{
    prefetch(context);
    jit_set_context_number(((const struct stored_context *)context)->number);
    pool_mark_stage(0);
    atomic_fetch_add(&own_status->contexts_begun, 1);
    atomic_store_explicit(&own_status->context, context, memory_order_release);
}

static void end_context(void)
{
    atomic_store_explicit(&own_status->context, NULL, memory_order_release);
}

// All that a worker knows.
struct briefing {
    struct pool_job job;
    struct inputs inputs;
    struct worker_status *status;
    uint8_t *memory; // of the batches
    size_t memory_size;
};

static void carry_briefing(struct parcel *parcel, void *state)
{
    struct briefing *briefing = state;
    struct pool_job *job = &briefing->job;
    CARRY_LIST(parcel, briefing->inputs);
    LIST_EACH (input, briefing->inputs)
        parcel_text(parcel, &input->path);
    chosen_jits_carry(parcel, &job->jits, job->jit_count);
    parcel_follow(parcel, (void *)&job->state, job->state_size);
    if (job->carry != NULL)
        job->carry(parcel, job->state);
}

static void serve(void *state, int channel)
{
    const struct briefing *briefing = state;
    const struct pool_job *job = &briefing->job;
    own_status = briefing->status;
    // The parent trusts this memory, so a stray write must not reach it.
    shared_memory_protect(briefing->memory, briefing->memory_size, false);
    struct buffer result = {0};
    struct buffer reply = {0};
    const struct context *contexts[BATCH_CONTEXT_LIMIT];
    size_t count;
    while (file_read_all(channel, &count, sizeof count) &&
           file_read_all(channel, (void *)contexts, count * sizeof(void *))) {
        if (!unread_load(job, &briefing->inputs, contexts, count)) {
            file_write(channel, &(struct reply_header){RETURNED, ~RETURNED}, sizeof(struct reply_header));
            return;
        }
        buffer_extend(&reply, sizeof(struct reply_header));
        for (size_t i = 0; job->run_ahead != NULL && i < count; i++) {
            begin_context(contexts[i]);
            job->run_ahead(job->state, contexts[i]);
            end_context();
        }
        for (size_t i = 0; i < count; i++) {
            begin_context(contexts[i]);
            job->run(job->state, contexts[i], &result);
            end_context();
            store_u64(buffer_extend(&reply, sizeof(uint64_t)), result.size);
            buffer_append(&reply, result.bytes, result.size);
            empty_buffer(&result);
        }
        uint64_t size = reply.size - sizeof(struct reply_header);
        memcpy(reply.bytes, &(struct reply_header){size, ~size}, sizeof(struct reply_header));
        if (!file_write(channel, reply.bytes, reply.size))
            return;
        empty_buffer(&reply);
    }
}

bool worker_start(struct worker *worker, const struct batch_queue *queue, struct error *error)
{
    atomic_store(&worker->status->context, NULL);
    struct briefing briefing = {*queue->intake->job, queue->intake->inputs, worker->status, queue->memory,
                                queue->memory_size};
    worker->process = subprocess_start(&(struct errand){serve, &briefing, sizeof briefing, carry_briefing});
    if (worker->process == NULL)
        return error_errno(error, "cannot start a worker");
    worker->jit_changes = queue->intake->jit_changes;
    worker->timed_out = false;
    worker->stalled_seconds = 0;
    for (size_t i = 0; i < worker->batch_count; i++)
        worker_send(worker, worker->batches[i]);
    return true;
}

void worker_send(const struct worker *worker, struct batch *batch)
{
    uintptr_t words[2 * BATCH_CONTEXT_LIMIT] = {0};
    size_t order = 0;
    size_t used = 1;
    for (const struct batch_item *item = batch->items; item < batch->items + batch->count; item++) {
        if (item->cause != NULL)
            continue;
        if (batch->goes_singly && words[order] > 0)
            order = used++;
        words[order]++;
        words[used++] = (uintptr_t)item->context;
    }
    batch->replied = batch->results.size = 0;
    subprocess_send(worker->process, words, used * sizeof words[0]);
}

static bool count_results(struct batch *batch, size_t start)
{
    size_t count = 0;
    for (size_t at = start, end = batch->results.size; at < end; count++) {
        if (end - at < sizeof(uint64_t) || load_u64(batch->results.bytes + at) > end - at - sizeof(uint64_t))
            return false;
        at += sizeof(uint64_t) + load_u64(batch->results.bytes + at);
    }
    size_t replied = batch->replied + count;
    if (replied > 0 && batch_runnable(batch, replied - 1) == NULL)
        return false;
    batch->done = batch_runnable(batch, replied) == NULL;
    batch->replied = replied;
    return batch->done || (batch->goes_singly && count == 1);
}

enum reception worker_receive(struct worker *worker)
{
    struct reply_header header;
    if (!subprocess_receive(worker->process, &header, sizeof header))
        return WORKER_ENDED;
    if (header.size != ~header.inverted_size || worker->batch_count == 0)
        return REPLY_GARBLED;
    if (header.size == RETURNED)
        return BATCH_RETURNED;
    struct batch *batch = worker->batches[0];
    size_t start = batch->results.size;
    // In pieces, so that memory is taken only for bytes that really come.
    for (size_t left = header.size, piece; left > 0; left -= piece) {
        piece = left < KEPT_BUFFER_SIZE ? left : KEPT_BUFFER_SIZE;
        if (!subprocess_receive(worker->process, buffer_extend(&batch->results, piece), piece))
            return WORKER_ENDED;
    }
    if (!count_results(batch, start))
        return REPLY_GARBLED;
    if (batch->done)
        memmove((void *)worker->batches, (void *)(worker->batches + 1), --worker->batch_count * sizeof(void *));
    worker->blameless_deaths = 0;
    return RECEIVED;
}

struct subprocess_end worker_stop(struct worker *worker)
{
    struct subprocess *process = worker->process;
    worker->process = NULL;
    return process != NULL ? subprocess_stop(process) : (struct subprocess_end){0};
}
