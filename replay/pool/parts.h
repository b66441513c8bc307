// What the files of the pool offer each other.
#pragma once

#include <stdatomic.h>

#include "replay/pool/pool.h"
#include "replay/pool/subprocess.h"
#include "shared/support/shared_memory.h"

// intake.c: the pool's two ends: reading contexts that the JITs can take, and handing their results to the job.

struct intake {
    const struct pool_options *options;
    const struct pool_job *job;
    struct inputs inputs; // those of the options, with the version that the JIT suggests
    struct reader *reader;
    struct entry entry; // the last that was read
    struct error damage;
    bool is_damaged;
    bool is_unread;    // the entry is left for a worker to read
    bool workers_read; // until one meets a context that it cannot take
    bool last_had_notes;
    bool started;
    bool ended;
    enum pool_ending ending;
    struct error *error;
    struct buffer name;
    uint64_t delivered;
    bool admitted_any;
    unsigned jit_changes;         // a worker that was started before the last one lacks a JIT
    struct string_table left_out; // each value is the text that says why
};

void intake_open(struct intake *intake, const struct pool_options *options, const struct pool_job *job,
                 struct error *error);
// False at the end, and at a failure, which `ending` then tells.
bool intake_next(struct intake *intake);
// For a context that was left unread. False when it is left out, and when it ends the run.
bool intake_admit(struct intake *intake, const struct entry *entry);
// Fills in what the context tells about itself. False when the job wants no more.
bool intake_deliver(struct intake *intake, struct work_result result);
void intake_close(struct intake *intake);

// batch.c: a few contexts that go to a worker together. They lie, already opened, in shared memory, so a pointer into
// it holds in every worker.

enum {
    BATCH_CONTEXT_LIMIT = 128,
    CACHE_LINE_SIZE = 64,
};

// The bytes follow it.
struct stored_context {
    struct context context;
    uint64_t number;
    // The input to read it in; NONE once it is read, checked and known to have its JITs.
    uint32_t unread_in;
    uint64_t offset;
};

struct batch_item {
    uint64_t number;
    uint64_t count;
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
    bool goes_singly;      // each item gets a reply of its own, to find the one that garbles them
    size_t replied;        // how many items have their results
    struct buffer results; // a 64-bit size and the bytes for each item that has no cause
};

// The item that has so many without a cause before it, and has none itself; or NULL.
struct batch_item *batch_runnable(struct batch *batch, size_t index);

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

// Close it even when this fails.
bool batch_queue_open(struct batch_queue *queue, struct intake *intake, struct error *error);
// NULL at the end of the input, and until older batches have made room.
struct batch *batch_queue_fill(struct batch_queue *queue);
// Delivers the oldest batches, as far as they are done. False when the job wants no more.
bool batch_queue_deliver(struct batch_queue *queue);
void batch_queue_close(struct batch_queue *queue);

// unread.c: contexts in plain files are read by the worker that compiles them, which saves a copy and keeps the parent
// from being the limit. All that is irregular goes back to the parent.

// In a worker. False when one is damaged, or needs a JIT that the worker lacks.
bool unread_load(const struct pool_job *job, const struct inputs *inputs, const struct context *const *contexts,
                 size_t count);
// In the parent, while no worker runs: reads all that the batches lack, and all later ones.
void unread_take_back(struct batch_queue *queue);

// worker.c: one process that runs batches, as the parent sees it.

enum {
    // One batch waits while another runs, so that the worker never waits for the parent.
    WORKER_DEPTH = 2,
};

// What a worker is doing. It is in shared memory, so it outlasts the worker.
struct worker_status {
    _Alignas(128) const struct context *_Atomic context; // NULL between contexts
    _Atomic uint64_t contexts_begun;
    _Atomic unsigned stage;
};

struct worker {
    struct subprocess *process; // NULL while there is none
    unsigned jit_changes;       // the intake's, when it was started
    struct worker_status *status;
    struct batch *batches[WORKER_DEPTH]; // oldest first
    size_t batch_count;
    uint64_t watched; // contexts_begun at the last look
    double stalled_seconds;
    bool timed_out;
    unsigned blameless_deaths; // in a row
};

// The worker's batches go to the new process.
bool worker_start(struct worker *worker, const struct batch_queue *queue, struct error *error);
// A worker that has died is noticed by worker_receive, not here.
void worker_send(const struct worker *worker, struct batch *batch);

enum reception {
    RECEIVED,
    WORKER_ENDED,
    REPLY_GARBLED,
    BATCH_RETURNED, // unread_load has failed
};

// Takes results of its oldest batch. The JIT can write anywhere in a worker, so no length is trusted.
enum reception worker_receive(struct worker *worker);
// Ends the process, if there is one.
struct subprocess_end worker_stop(struct worker *worker);
