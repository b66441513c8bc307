#include "replay/explain/run.h"

#include "shared/format/origin.h"

struct run {
    struct replayer replayer; // first, for replayer_run
    const struct explain_job *job;
    enum explain_gap gap;
    uint64_t chosen;
    struct error error;
};

// Of the run in progress, which its workers inherit.
static enum explain_detail detail;

// --inlinee needs the explanation to choose by, even for a listing.
static void compile(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                    struct compilation *compilation)
{
    bool has_samples = context->notes.sections[NOTE_SAMPLE_PLACES].size > 0;
    struct buffer packed = {0};
    explain_compile(jit, settings, context, detail == DETAIL_LINES || (detail == DETAIL_SITES && has_samples),
                    compilation, &packed);
    if (detail == DETAIL_LISTING) {
        compile_context(jit->jit, settings, context, compilation);
        buffer_append(&packed, compilation->printed.bytes, compilation->printed.size);
    }
    buffer_free(&compilation->printed);
    compilation->printed = packed;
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

static bool receive(void *state, const struct work_result *work)
{
    struct run *run = state;
    const struct explain_job *job = run->job;
    bool is_damaged = work->status == WORK_DAMAGED, goes_on = true;
    struct explained it = {.work = work};
    if (!is_damaged)
        it.replayed = replayer_read(work);
    it.packed = it.listing = it.replayed.printed[SIDE_BASE];
    bool is_explained = run->replayer.compile != NULL && explanation_unpack(&it.listing, &it.explanation);
    if (is_explained && gap_of(&it) > run->gap)
        run->gap = gap_of(&it);
    bool is_wanted = !is_damaged && has_wanted_inlinee(&job->pool->selection.filter, &it.explanation);
    if (is_wanted && (is_explained || job->detail == DETAIL_LISTING))
        goes_on = job->receive(job->receiver, &it, &run->error);
    bool counts = is_wanted || it.replayed.comparison.sides[SIDE_BASE].status != STATUS_OK;
    run->chosen += counts;
    if ((counts || is_damaged) && job->watch != NULL)
        job->watch(job->watcher, &it);
    explanation_free(&it.explanation);
    return goes_on;
}

enum pool_ending explain_run(const struct explain_job *job, enum explain_gap *gap, struct error *error)
{
    const struct filter *filter = &job->pool->selection.filter;
    bool by_inlinee = filter_has(filter, FILTER_INLINEE);
    detail = job->detail;
    struct run run = {.replayer = {job->jit, 1, .settings = {*job->settings}}, job};
    run.replayer.compile = job->detail != DETAIL_LISTING || by_inlinee ? compile : NULL;
    struct pool_job pool_job = {
        .activity = job->activity,
        .notify = job->notify != NULL ? job->notify : ignore_notice,
        .jits = job->jit,
        .jit_count = 1,
        .left_out = job->left_out,
        .state = &run,
        .start = start,
        .run = replayer_run,
        .receive = receive,
    };
    enum pool_ending ending = pool_run(job->pool, &pool_job, error);
    replayer_free(&run.replayer);
    *gap = run.gap;
    if (ending != POOL_FINISHED)
        return ending;
    if (run.error.text[0] != '\0')
        *error = run.error;
    else if (run.chosen == 0 && by_inlinee)
        error_set(error, FILTER_NO_MATCH " %s: such a method is called, but the JIT did not inline it",
                  filter_describe(filter, run.error.text, sizeof run.error.text));
    else
        return POOL_FINISHED;
    return POOL_FAILED;
}
