// The pool's two ends: reading contexts that the JITs can take, and handing their results to the job.
#pragma once

#include "replay/pool/pool.h"

struct intake {
    const struct pool_options *options;
    const struct pool_job *job;
    struct reader *reader;
    struct entry entry; // the last that was read
    struct error damage;
    bool is_damaged;
    bool started;
    bool ended;
    enum pool_ending ending;
    struct error *error;
    struct buffer name;
    uint64_t delivered;
};

void intake_open(struct intake *intake, const struct pool_options *options, const struct pool_job *job,
                 struct error *error);
// False at the end, and at a failure, which `ending` then tells.
bool intake_next(struct intake *intake);
// Fills in what the context tells about itself. False when the job wants no more.
bool intake_deliver(struct intake *intake, struct work_result result);
void intake_close(struct intake *intake);
