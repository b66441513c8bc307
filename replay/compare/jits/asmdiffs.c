#include "replay/compare/jits/asmdiffs.h"

#include "replay/result/gather.h"
#include "shared/collection/output.h"

struct pass {
    struct gathering gathering;
    struct pipeline *pipeline;
    struct output *kept; // the contexts that differ, since an input such as a pipe cannot be read again
    bool is_lean;
};

static bool take(struct gathering *gathering, const struct work_result *work, struct replayed *replayed,
                 struct error *error)
{
    struct pass *pass = (struct pass *)gathering;
    struct pipeline *pipeline = pass->pipeline;
    pass->is_lean |= notes_origin(&work->context->notes).is_lean;
    if (!comparison_changes_code(&replayed->comparison) ||
        (pipeline->result->setup.skips_sites && !pipeline->makes_listings))
        return result_add(pipeline->result, &replayed->comparison, error);
    if (pass->kept == NULL && (pass->kept = output_open_scratch(error)) == NULL)
        return false;
    output_write_context(pass->kept, work->context, true);
    uint64_t number = (uint64_t)pipeline->pairs.count + 1;
    return pipeline_add(pipeline, (struct pair){.numbers = {number, number}}, &replayed->comparison, error);
}

enum pool_ending asmdiffs_run(struct pipeline *pipeline, struct chosen_jit jits[SIDE_COUNT],
                              const struct jit_settings settings[SIDE_COUNT], struct cache *cache, struct error *error)
{
    struct pass pass = {
        .gathering = {.replayer = {jits, SIDE_COUNT, {settings[SIDE_BASE], settings[SIDE_DIFF]}, .cache = cache},
                      .pool = pipeline->limits,
                      .result = pipeline->result,
                      .activity = "Comparing",
                      .notify = pipeline->notify,
                      .passes_on_printed = true,
                      .take = take},
        .pipeline = pipeline,
    };
    struct inputs kept = {.likely_version = pipeline->limits->inputs.likely_version};
    enum pool_ending ending = cache_open(cache, "asmdiffs", error) ? gather(&pass.gathering, error) : POOL_FAILED;
    cache_close(cache, pipeline->notify);
    if (ending == POOL_FINISHED && pass.kept != NULL &&
        (!output_finish(pass.kept, error) || !inputs_add(&kept, output_draft_path(pass.kept), error)))
        ending = POOL_FAILED;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        pipeline->sources[side] = (struct side_source){kept, &jits[side], settings[side]};
    if (ending == POOL_FINISHED && (ending = pipeline_finish(pipeline, error)) == POOL_FINISHED)
        describe_sides(&pipeline->result->setup, jits, settings);
    if (pass.is_lean)
        alert_to_lean_recording(&pipeline->result->setup);
    inputs_free(&kept);
    output_discard(pass.kept);
    return ending;
}
