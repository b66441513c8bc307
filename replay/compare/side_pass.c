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

static void carry(struct parcel *parcel, void *state)
{
    struct side_pass *pass = state;
    LEAVE_BEHIND(parcel, pass->compilation);
    CARRY(parcel, pass->pipeline, 1);
    const struct side_source *source = &pass->pipeline->sources[pass->side];
    chosen_jits_carry(parcel, &source->jit, 1);
    jit_settings_carry(parcel, &source->settings);
    if (CARRY(parcel, pass->pipeline->circumstances, 1)) {
        parcel_string_table(parcel, &pass->pipeline->circumstances->renames.types);
        parcel_string_table(parcel, &pass->pipeline->circumstances->renames.methods);
    }
}

enum pool_ending side_pass_run(struct side_pass *pass, size_t size, struct error *error)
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
                           .state_size = size,
                           .carry = carry,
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

enum pool_ending pipeline_complete_graphs(struct pipeline *pipeline, uint32_t rounds, struct error *error)
{
    enum pool_ending ending = POOL_FINISHED;
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++) {
        struct side_source *source = &pipeline->sources[side];
        struct pool_options pool = *pipeline->limits;
        pool.inputs = source->inputs;
        ending =
            call_graph_complete(pipeline->circumstances->graphs[side],
                                &(struct explain_job){.pool = &pool, source->jit, &source->settings}, rounds, error);
    }
    return ending;
}

static uint32_t count_misses(const struct circumstances *circumstances)
{
    return circumstances == NULL ? 0
                                 : circumstances->graphs[SIDE_BASE]->misses + circumstances->graphs[SIDE_DIFF]->misses;
}

enum pool_ending pipeline_with_callees(struct pipeline *pipeline, uint32_t count,
                                       bool (*attempt)(void *state, uint32_t number, struct error *error), void *state,
                                       struct error *error)
{
    // Most walks end soon. A longer one gets ever more of its way at once.
    enum {
        SHORT_WALK = 4
    };
    bool *is_done = must_allocate((size_t)count + 1, sizeof *is_done);
    enum pool_ending ending = POOL_FINISHED;
    for (uint32_t left = count, depth = 0; left > 0 && ending == POOL_FINISHED;) {
        for (uint32_t i = 0; i < count && ending == POOL_FINISHED; i++) {
            if (is_done[i])
                continue;
            uint32_t misses = count_misses(pipeline->circumstances);
            ending = attempt(state, i, error) ? POOL_FINISHED : POOL_FAILED;
            is_done[i] = count_misses(pipeline->circumstances) == misses;
            left -= is_done[i];
        }
        uint32_t rounds = 1 + depth / SHORT_WALK;
        depth += rounds;
        if (left > 0 && ending == POOL_FINISHED)
            ending = pipeline_complete_graphs(pipeline, rounds, error);
    }
    free(is_done);
    return ending;
}
