// Hands blocks of bytes to threads and takes them back in the same order. One thread owns the pipeline.
#pragma once

#include <stdbool.h>

#include "shared/support/buffer.h"
#include "shared/support/program.h"

// Its buffers are kept from one use to the next.
struct job {
    struct buffer input;
    struct buffer output;
    int failure; // 0, or a code that the work chooses
};

struct pipeline;

// Threads start with the second job, so small files never have any. With one thread, jobs run in order.
struct pipeline *pipeline_create(void (*work)(void *owner, struct job *job), void *owner, unsigned threads);
// The job to fill and submit next. NULL until the oldest is released when all are in use.
struct job *pipeline_vacant(struct pipeline *pipeline);
void pipeline_submit(struct pipeline *pipeline);
// Jobs that were submitted and not yet released.
size_t pipeline_depth(const struct pipeline *pipeline);
// Waits until the oldest job is done. NULL when there is none.
struct job *pipeline_oldest(struct pipeline *pipeline);
void pipeline_release(struct pipeline *pipeline);
// Jobs that have not started are dropped. Destroying NULL does nothing.
void pipeline_destroy(struct pipeline *pipeline);
