// Replays the selected contexts into a result.
#pragma once

#include "replay/result/result.h"
#include "replay/run/replayer.h"

// It may start a struct of the caller's, which the callbacks then find.
struct gathering {
    struct replayer replayer; // first, for replayer_run
    const struct pool_options *pool;
    struct result *result;
    const char *activity;
    notify_function *notify;
    bool passes_on_printed; // what options such as JitDump make a JIT print goes to its JitStdOutFile, or to stdout
    // These two are optional, and as in a pool_job.
    void (*start)(void *state);
    void (*run)(void *state, const struct context *context, struct buffer *result);
    // Adds a context that is not damaged to the result, now or later.
    bool (*take)(struct gathering *gathering, const struct work_result *work, struct replayed *replayed,
                 struct error *error);

    FILE *printed[SIDE_COUNT];
    bool stopped;
    struct error error; // why it stopped
};

// It frees the replayer, and leaves the result unfinished.
enum pool_ending gather(struct gathering *gathering, struct error *error);
// The `take` of a replay, which may verify and measure.
bool gather_replay(struct gathering *gathering, const struct work_result *work, struct replayed *replayed,
                   struct error *error);
