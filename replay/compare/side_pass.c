#include "replay/compare/pipeline.h"

static bool receive(void *state, const struct work_result *work)
{
    struct side_pass *pass = state;
    const struct numbered *next = &pass->wanted.items[pass->taken];
    bool is_taken = work->status != WORK_DAMAGED && work->number == next->number &&
                    pass->take(pass, next->item, work, &pass->error);
    pass->taken += is_taken;
    return is_taken;
}

enum pool_ending side_pass_run(struct side_pass *pass, struct error *error)
{
    const struct side_source *source = &pass->pipeline->sources[pass->side];
    const struct pool_options *limits = pass->pipeline->limits;
    struct pool_options options = {source->inputs, .selection.has_numbers = true, .workers = limits->workers,
                                   .timeout_seconds = limits->timeout_seconds};
    LIST_SORT(pass->wanted, by_context);
    LIST_EACH (each, pass->wanted)
        ranges_add(&options.selection.numbers, each->number, each->number);
    struct pool_job job = {.activity = pass->activity,
                           .notify = pass->pipeline->notify,
                           .jits = source->jit,
                           .jit_count = 1,
                           .state = pass,
                           .run = pass->run,
                           .receive = receive};
    error_set(&pass->error, "an input changed while it was being compared");
    enum pool_ending ending = pass->wanted.count > 0 ? pool_run(&options, &job, error) : POOL_FINISHED;
    if (ending == POOL_FINISHED && pass->taken < pass->wanted.count) {
        *error = pass->error;
        ending = POOL_FAILED;
    }
    selection_free(&options.selection);
    compilation_free(&pass->compilation);
    LIST_FREE(pass->wanted);
    return ending;
}
