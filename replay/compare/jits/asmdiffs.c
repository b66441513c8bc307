#include "replay/compare/jits/asmdiffs.h"

#include "replay/compare/pipeline.h"
#include "replay/run/replayer.h"
#include "shared/collection/output.h"

struct pass {
    struct replayer replayer; // first, for replayer_run
    struct diff_request *request;
    struct pipeline pipeline;
    FILE *printed[SIDE_COUNT];
    struct output *kept; // the contexts that differ, since an input such as a pipe cannot be read again
    uint64_t kept_count;
    bool stopped;
    struct error error; // why it stopped
};

static bool take_comparison(struct pass *pass, const struct work_result *work)
{
    struct replayed replayed = replayer_read(work);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        jit_output_write(pass->printed[side], replayed.printed[side]);
        // Both sides may append to one file.
        fflush(pass->printed[side]);
    }
    struct diff_result *result = pass->pipeline.result;
    struct difference *unused;
    if (!comparison_changes_code(&replayed.comparison) || (result->setup.skips_sites && !pass->pipeline.makes_listings))
        return diff_result_add(result, &replayed.comparison, &unused, &pass->error);
    if (pass->kept == NULL && (pass->kept = output_open_scratch(&pass->error)) == NULL)
        return false;
    output_write_context(pass->kept, work->context, true);
    pass->kept_count++;
    struct pair pair = {.numbers = {pass->kept_count, pass->kept_count}};
    return pipeline_add(&pass->pipeline, pair, &replayed.comparison, &pass->error);
}

static bool receive_comparison(void *state, const struct work_result *work)
{
    struct pass *pass = state;
    if (work->status == WORK_DAMAGED) {
        pass->request->notify("%s", work->cause);
        pass->pipeline.result->damaged += work->count;
    } else {
        pass->request->is_lean |= notes_origin(&work->context->notes).is_lean;
        pass->stopped = !take_comparison(pass, work);
    }
    return !pass->stopped;
}

static enum pool_ending compare_all(struct pass *pass, struct error *error)
{
    const struct jit_settings *settings = pass->request->settings;
    bool prints = jit_settings_make_output(&settings[SIDE_BASE]) || jit_settings_make_output(&settings[SIDE_DIFF]);
    struct pool_job job = {
        .activity = prints ? NULL : "Comparing",
        .notify = pass->request->notify,
        .jits = pass->request->jits,
        .jit_count = SIDE_COUNT,
        .left_out = &pass->pipeline.result->left_out,
        .state = pass,
        .run = replayer_run,
        .run_ahead = replayer_run_ahead,
        .receive = receive_comparison,
    };
    bool opened = true;
    for (enum side side = 0; opened && side < SIDE_COUNT; side++)
        opened = (pass->printed[side] = jit_output_open(&settings[side], error)) != NULL;
    enum pool_ending ending = opened ? pool_run(pass->request->pool, &job, error) : POOL_FAILED;
    if (pass->stopped) {
        *error = pass->error;
        ending = POOL_FAILED;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!jit_output_close(pass->printed[side], error))
            ending = POOL_FAILED;
    }
    return ending;
}

enum pool_ending diff_run(struct diff_request *request, struct diff_result *result, struct error *error)
{
    struct pass pass = {
        .replayer = {.jits = request->jits,
                     .jit_count = SIDE_COUNT,
                     .cache = request->cache,
                     .settings = {request->settings[SIDE_BASE], request->settings[SIDE_DIFF]}},
        .request = request,
        .pipeline = {.result = result,
                     .limits = request->pool,
                     .symbols = request->symbols,
                     .makes_listings = request->makes_listings && result->setup.listing_limit > 0,
                     .notify = request->notify},
    };
    struct inputs kept = {.likely_version = request->pool->inputs.likely_version};
    enum pool_ending ending = compare_all(&pass, error);
    if (ending == POOL_FINISHED && pass.kept != NULL &&
        (!output_finish(pass.kept, error) || !inputs_add(&kept, output_draft_path(pass.kept), error)))
        ending = POOL_FAILED;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        pass.pipeline.sources[side] = (struct pair_source){kept, &request->jits[side], request->settings[side]};
    if (ending == POOL_FINISHED)
        ending = pipeline_finish(&pass.pipeline, error);

    inputs_free(&kept);
    pipeline_free(&pass.pipeline);
    replayer_free(&pass.replayer);
    output_discard(pass.kept);
    return ending;
}
