// One forked process that runs batches, as the parent sees it.
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "replay/pool/batch.h"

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
    pid_t process; // 0 while there is none
    int socket;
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
void worker_send(const struct worker *worker, const struct batch *batch);
// Takes the results of its oldest batch. False when the process has ended instead.
bool worker_receive(struct worker *worker);
// Ends the process, and returns its status as waitpid gives it.
int worker_stop(struct worker *worker);
