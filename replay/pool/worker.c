#include "replay/pool/parts.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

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

static bool send_all(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t step = send(socket, (const uint8_t *)bytes + done, size - done, MSG_NOSIGNAL);
        if (step < 0 && errno != EINTR)
            return false;
        done += step > 0 ? (size_t)step : 0;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size)
{
    for (ssize_t done = 0, step; (size_t)done < size; done += step)
        if ((step = file_read_some(socket, (uint8_t *)bytes + done, size - (size_t)done)) <= 0)
            return false;
    return true;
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

static void serve(int socket, const struct pool_job *job)
{
    struct buffer result = {0};
    struct buffer reply = {0};
    const struct context *contexts[BATCH_CONTEXT_LIMIT];
    size_t count;
    while (receive_all(socket, &count, sizeof count) && receive_all(socket, (void *)contexts, count * sizeof(void *))) {
        if (!unread_load(job, contexts, count)) {
            send_all(socket, &(struct reply_header){RETURNED, ~RETURNED}, sizeof(struct reply_header));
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
        if (!send_all(socket, reply.bytes, reply.size))
            return;
        empty_buffer(&reply);
    }
}

// A JIT that calls exit must not run the parent's exit handlers.
static void exit_at_once(int status, void *unused)
{
    (void)unused;
    _exit(status);
}

bool pool_become_child(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    on_exit(exit_at_once, NULL);
    // One bug can crash thousands of contexts. -j 0 is the way to a core file.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return getppid() == parent;
}

static _Noreturn void become_worker(pid_t parent, int socket, const struct batch_queue *queue)
{
    if (pool_become_child(parent)) {
        // The parent trusts this memory, so a stray write must not reach it.
        mprotect(queue->memory, queue->memory_size, PROT_READ);
        serve(socket, queue->intake->job);
    }
    _exit(0);
}

bool worker_start(struct worker *worker, const struct worker *all, const struct batch_queue *queue, struct error *error)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return error_errno(error, "cannot start a worker");
    atomic_store(&worker->status->context, NULL);
    // The worker would write again whatever is still buffered.
    fflush(NULL);
    pid_t parent = getpid();
    pid_t process = fork();
    if (process == 0) {
        for (const struct worker *other = all; other < all + queue->intake->options->workers; other++) {
            if (other->process != 0)
                close(other->socket);
        }
        close(sockets[0]);
        own_status = worker->status;
        become_worker(parent, sockets[1], queue);
    }
    close(sockets[1]);
    if (process < 0) {
        close(sockets[0]);
        return error_errno(error, "cannot start a worker");
    }
    worker->process = process;
    worker->socket = sockets[0];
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
    send_all(worker->socket, words, used * sizeof words[0]);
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
    if (!receive_all(worker->socket, &header, sizeof header))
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
        if (!receive_all(worker->socket, buffer_extend(&batch->results, piece), piece))
            return WORKER_ENDED;
    }
    if (!count_results(batch, start))
        return REPLY_GARBLED;
    if (batch->done)
        memmove((void *)worker->batches, (void *)(worker->batches + 1), --worker->batch_count * sizeof(void *));
    worker->blameless_deaths = 0;
    return RECEIVED;
}

int worker_stop(struct worker *worker)
{
    int status = 0;
    if (worker->process == 0)
        return status;
    kill(worker->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    close(worker->socket);
    worker->process = 0;
    return status;
}
