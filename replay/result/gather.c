#include "replay/result/gather.h"

#include <inttypes.h>

bool gather_replay(struct gathering *gathering, const struct work_result *work, struct replayed *replayed,
                   struct error *error)
{
    struct result *result = gathering->result;
    struct comparison *row = &replayed->comparison;
    const struct side_outcome *made = &row->sides[SIDE_BASE];
    struct side_outcome *stored = &row->sides[SIDE_DIFF];
    // A stripped collection is refused at once, not after a long run.
    if (stored->status == STATUS_FAILED && result_ok(result) == 0)
        return error_set(error, "cannot verify context %" PRIu64 ": %s", row->context, stored->message);
    if (stored->status == STATUS_FAILED)
        stored->status = STATUS_UNKNOWN;
    if (row->sections != 0) {
        const char *recorder = notes_text(&work->context->notes, NOTE_JIT_BUILD_ID);
        const struct chosen_jit *chosen = chosen_jit_for(gathering->replayer.jits, work->context);
        result->mismatched_from_other_builds +=
            recorder[0] != '\0' && !chosen_jit_is_recorder(chosen, &work->context->notes);
    }
    if (made->status == STATUS_OK && result->setup.costliest_limit > 0)
        result_add_cost(result, (struct compile_cost){
                                    row->context, row->name, row->tier, metric_count(made->metrics, METRIC_CPU_TIME),
                                    metric_count(made->metrics, METRIC_MEMORY), replayed->il_size, made->code_size});
    return result_add(result, row, error);
}

static bool receive(void *state, const struct work_result *work)
{
    struct gathering *gathering = state;
    struct result *result = gathering->result;
    if (work->status == WORK_DAMAGED) {
        gathering->notify("%s", work->cause);
        result->damaged += work->count;
        LIST_ADD(result->damage) = (struct damage){work->number, result_text(result, work->cause)};
        return true;
    }
    struct replayed replayed = replayer_read(work);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (gathering->printed[side] != NULL && replayed.printed[side].size > 0) {
            jit_output_write(gathering->printed[side], replayed.printed[side]);
            // Both sides may append to one file.
            fflush(gathering->printed[side]);
        }
    }
    gathering->stopped = !gathering->take(gathering, work, &replayed, &gathering->error);
    return !gathering->stopped;
}

enum pool_ending gather(struct gathering *gathering, struct error *error)
{
    struct replayer *replayer = &gathering->replayer;
    struct pool_job job = {
        .activity = gathering->activity,
        .reads_results = replayer->verifies,
        .notify = gathering->notify,
        .jits = replayer->jits,
        .jit_count = replayer->jit_count,
        .left_out = &gathering->result->left_out,
        .state = gathering,
        .state_size = sizeof(struct replayer),
        .carry = replayer_carry,
        .start = gathering->start,
        .run = gathering->run != NULL ? gathering->run : replayer_run,
        .run_ahead = gathering->run == NULL && replayer->jit_count == SIDE_COUNT ? replayer_run_ahead : NULL,
        .receive = receive,
    };
    bool opened = true;
    for (size_t side = 0; opened && gathering->passes_on_printed && side < replayer->jit_count; side++) {
        opened = (gathering->printed[side] = jit_output_open(&replayer->settings[side], error)) != NULL;
        if (jit_settings_make_output(&replayer->settings[side]))
            job.activity = NULL;
    }
    enum pool_ending ending = opened ? pool_run(gathering->pool, &job, error) : POOL_FAILED;
    if (gathering->stopped) {
        *error = gathering->error;
        ending = POOL_FAILED;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!jit_output_close(gathering->printed[side], error))
            ending = POOL_FAILED;
    }
    replayer_free(replayer);
    return ending;
}
