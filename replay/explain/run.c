#include "replay/explain/run.h"

#include <inttypes.h>

#include "shared/format/origin.h"
#include "shared/format/samples.h"

struct run {
    struct gathering gathering;
    struct explain_job *job;
    bool was_ended; // by the receiver, with no error
};

static void compile_sites(const struct chosen_jit *jit, const struct jit_settings *settings,
                          const struct context *context, struct compilation *compilation)
{
    explain_compile(jit, settings, context, samples_have_places(&context->notes), compilation, &compilation->payload);
}

static void compile_lines(const struct chosen_jit *jit, const struct jit_settings *settings,
                          const struct context *context, struct compilation *compilation)
{
    explain_compile(jit, settings, context, true, compilation, &compilation->payload);
}

// --inlinee needs the explanation to choose by, even for a listing.
static void compile_twice(const struct chosen_jit *jit, const struct jit_settings *settings,
                          const struct context *context, struct compilation *compilation)
{
    explain_compile(jit, settings, context, false, compilation, &compilation->payload);
    compile_context(jit->jit, settings, context, compilation);
}

static void announce_jit(void *state)
{
    const struct gathering *gathering = state;
    struct buffer text = {0};
    chosen_jit_describe(gathering->replayer.jits, &text);
    if (gathering->replayer.jits->reason != NULL)
        gathering->notify("JIT: %s", buffer_text(&text));
    buffer_free(&text);
}

static void ignore_notice(const char *format, ...)
{
    (void)format;
}

static bool has_wanted_inlinee(const struct filter *filter, const struct explanation *explanation)
{
    for (uint32_t i = 1; i < explanation->frame_count; i++)
        if (filter_takes_inlinee(filter, explanation->frames[i].name))
            return true;
    return !filter_has(filter, FILTER_INLINEE);
}

static enum explain_gap gap_of(const struct explained *it)
{
    const struct notes *notes = &it->work->context->notes;
    return !it->work->context->has_notes || notes_predate(notes, FEATURE_DEFINITIONS) ? GAP_DEFINITIONS
           : notes_origin(notes).is_lean                                              ? GAP_NAMES
           : it->work->samples > 0 && it->explanation.samples == 0                    ? GAP_SAMPLE_PLACES
                                                                                      : GAP_NONE;
}

static bool take(struct gathering *gathering, const struct work_result *work, struct replayed *replayed,
                 struct error *error)
{
    struct run *run = (struct run *)gathering;
    struct explain_job *job = run->job;
    const struct side_outcome *outcome = &replayed->comparison.sides[SIDE_BASE];
    struct explained it = {work, .packed = replayed->payloads[SIDE_BASE], .listing = replayed->printed[SIDE_BASE]};
    bool is_explained = explanation_unpack(&replayed->payloads[SIDE_BASE], &it.explanation);
    if (is_explained && gap_of(&it) > job->gap)
        job->gap = gap_of(&it);
    bool is_wanted = has_wanted_inlinee(&job->pool->selection.filter, &it.explanation);
    bool goes_on = true;
    if (is_wanted && (is_explained || job->detail == DETAIL_LISTING))
        goes_on = job->receive(job->receiver, &it, error);
    run->was_ended = !goes_on && error->text[0] == '\0';
    if (is_wanted && outcome->status == STATUS_OK && outcome->code_size == 0)
        gathering->notify("context %" PRIu64 " has no code, as when it was recorded: %s", work->number, work->name);
    else if (is_wanted && outcome->status == STATUS_OK && it.explanation.instructions == 0 && it.listing.size == 0)
        gathering->notify("the JIT printed no listing of context %" PRIu64 ": %s", work->number, work->name);
    explanation_free(&it.explanation);
    if (goes_on && (is_wanted || outcome->status != STATUS_OK))
        return result_add(&job->result, &replayed->comparison, error);
    return goes_on;
}

enum pool_ending explain_run(struct explain_job *job, struct error *error)
{
    const struct filter *filter = &job->pool->selection.filter;
    bool by_inlinee = filter_has(filter, FILTER_INLINEE);
    __typeof__(compile_sites) *compilers[] = {[DETAIL_SITES] = compile_sites,
                                              [DETAIL_LINES] = compile_lines,
                                              [DETAIL_LISTING] = by_inlinee ? compile_twice : NULL};
    job->result = (struct result){setup_of(RUN_REPLAY), .drops_clean_rows = true};
    struct run run = {{.replayer = {job->jit, 1, {*job->settings}, .compile = compilers[job->detail]},
                       .pool = job->pool,
                       .result = &job->result,
                       .activity = job->activity,
                       .notify = job->notify != NULL ? job->notify : ignore_notice,
                       .start = announce_jit,
                       .take = take},
                      .job = job};
    enum pool_ending ending = gather(&run.gathering, error);
    if (ending == POOL_FINISHED && job->result.rows == 0 && by_inlinee) {
        char text[sizeof error->text];
        error_set(error, FILTER_NO_MATCH " %s: such a method is called, but the JIT did not inline it",
                  filter_describe(filter, text, sizeof text));
        return POOL_FAILED;
    }
    return run.was_ended ? POOL_FINISHED : ending;
}
