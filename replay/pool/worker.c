#include "replay/pool/parts.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/support/files.h"

enum {
    KEPT_BUFFER_SIZE = 1 << 20,
    PREFETCH_LIMIT = 256 << 10,
};

struct order {
    size_t count;
    const struct context *contexts[BATCH_CONTEXT_LIMIT];
};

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
    struct order order;
    while (receive_all(socket, &order, sizeof order)) {
        buffer_extend(&reply, sizeof(uint64_t));
        for (size_t i = 0; job->run_ahead != NULL && i < order.count; i++) {
            begin_context(order.contexts[i]);
            job->run_ahead(job->state, order.contexts[i]);
            end_context();
        }
        for (size_t i = 0; i < order.count; i++) {
            begin_context(order.contexts[i]);
            job->run(job->state, order.contexts[i], &result);
            end_context();
            store_u64(buffer_extend(&reply, sizeof(uint64_t)), result.size);
            buffer_append(&reply, result.bytes, result.size);
            empty_buffer(&result);
        }
        store_u64(reply.bytes, reply.size - sizeof(uint64_t));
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

static _Noreturn void become_worker(pid_t parent, int socket, const struct batch_queue *queue)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) {
        on_exit(exit_at_once, NULL);
        // One bug can crash thousands of contexts. -j 0 is the way to a core file.
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        // The parent trusts this memory, so a stray write must not reach it.
        mprotect(queue->memory, queue->memory_size, PROT_READ);
        serve(socket, queue->intake->job);
    }
    _exit(0);
}

bool worker_start(struct worker *worker, const struct batch_queue *queue, struct error *error)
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
        close(sockets[0]);
        own_status = worker->status;
        become_worker(parent, sockets[1], queue);
    }
    if (process < 0) {
        error_errno(error, "cannot start a worker");
        close(sockets[0]);
        close(sockets[1]);
        return false;
    }
    close(sockets[1]);
    worker->process = process;
    worker->socket = sockets[0];
    worker->timed_out = false;
    worker->stalled_seconds = 0;
    for (size_t i = 0; i < worker->batch_count; i++)
        worker_send(worker, worker->batches[i]);
    return true;
}

void worker_send(const struct worker *worker, const struct batch *batch)
{
    struct order order = {0};
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->items[i].cause == NULL)
            order.contexts[order.count++] = batch->items[i].context;
    }
    send_all(worker->socket, &order, sizeof order);
}

bool worker_receive(struct worker *worker)
{
    uint64_t size;
    if (!receive_all(worker->socket, &size, sizeof size) || worker->batch_count == 0)
        return false;
    struct batch *batch = worker->batches[0];
    batch->results.size = 0;
    if (!receive_all(worker->socket, buffer_extend(&batch->results, size), size))
        return false;
    batch->done = true;
    worker->batch_count--;
    for (size_t i = 0; i < worker->batch_count; i++)
        worker->batches[i] = worker->batches[i + 1];
    worker->blameless_deaths = 0;
    return true;
}

int worker_stop(struct worker *worker)
{
    int status = 0;
    if (worker->process == 0)
        return status;
    kill(worker->process, SIGKILL);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close(worker->socket);
    worker->process = 0;
    return status;
}
