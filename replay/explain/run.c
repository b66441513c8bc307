#include "replay/explain/run.h"

#include "shared/format/origin.h"

struct run {
    struct gathering gathering;
    const struct explain_job *job;
    enum explain_gap gap;
    bool was_ended; // by the receiver, with no error
};

// Of the run in progress, which its workers inherit.
static enum explain_detail detail;

// --inlinee needs the explanation to choose by, even for a listing.
static void compile(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                    struct compilation *compilation)
{
    bool has_samples = context->notes.sections[NOTE_SAMPLE_PLACES].size > 0;
    explain_compile(jit, settings, context, detail == DETAIL_LINES || (detail == DETAIL_SITES && has_samples),
                    compilation, &compilation->payload);
    compilation->printed.size = 0;
    if (detail == DETAIL_LISTING)
        compile_context(jit->jit, settings, context, compilation);
}

static void start(void *state)
{
    const struct explain_job *job = ((struct run *)state)->job;
    if (job->start != NULL)
        job->start(job->watcher);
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
    const struct explain_job *job = run->job;
    struct explained it = {work, *replayed, .packed = replayed->payloads[SIDE_BASE],
                           .listing = replayed->printed[SIDE_BASE]};
    bool is_explained = explanation_unpack(&replayed->payloads[SIDE_BASE], &it.explanation);
    if (is_explained && gap_of(&it) > run->gap)
        run->gap = gap_of(&it);
    bool is_wanted = has_wanted_inlinee(&job->pool->selection.filter, &it.explanation);
    bool goes_on = true;
    if (is_wanted && (is_explained || job->detail == DETAIL_LISTING))
        goes_on = job->receive(job->receiver, &it, error);
    run->was_ended = !goes_on && error->text[0] == '\0';
    if (is_wanted || replayed->comparison.sides[SIDE_BASE].status != STATUS_OK) {
        if (job->watch != NULL)
            job->watch(job->watcher, &it);
        goes_on = goes_on && result_add(gathering->result, &replayed->comparison, error);
    }
    explanation_free(&it.explanation);
    return goes_on;
}

enum pool_ending explain_run(const struct explain_job *job, enum explain_gap *gap, struct error *error)
{
    const struct filter *filter = &job->pool->selection.filter;
    bool by_inlinee = filter_has(filter, FILTER_INLINEE);
    detail = job->detail;
    struct result unwanted = {setup_of(RUN_REPLAY), .drops_clean_rows = true};
    struct run run = {
        .gathering = {.replayer = {job->jit,
                                   1,
                                   {*job->settings},
                                   .compile = job->detail != DETAIL_LISTING || by_inlinee ? compile : NULL},
                      .pool = job->pool,
                      .result = job->result != NULL ? job->result : &unwanted,
                      .activity = job->activity,
                      .notify = job->notify != NULL ? job->notify : ignore_notice,
                      .start = start,
                      .take = take},
        .job = job};
    enum pool_ending ending = gather(&run.gathering, error);
    *gap = run.gap;
    if (ending == POOL_FINISHED && run.gathering.result->rows == 0 && by_inlinee) {
        char text[sizeof error->text];
        error_set(error, FILTER_NO_MATCH " %s: such a method is called, but the JIT did not inline it",
                  filter_describe(filter, text, sizeof text));
        ending = POOL_FAILED;
    }
    result_free(&unwanted);
    return run.was_ended ? POOL_FINISHED : ending;
}
