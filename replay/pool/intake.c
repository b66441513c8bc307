#include "replay/pool/parts.h"

#include <inttypes.h>

#include "replay/answers/compile.h"
#include "replay/pool/progress.h"
#include "shared/collection/samples.h"
#include "shared/interface/layout.h"

static void warn_below_progress(const char *text)
{
    progress_erase();
    collection_warn(NULL, "%s", text);
}

static void ignore_warning(const char *text)
{
    (void)text;
}

void intake_open(struct intake *intake, const struct pool_options *options, const struct pool_job *job,
                 struct error *error)
{
    struct reader_options reading = {
        .check = job->reads_results ? CHECK_EVERYTHING : CHECK_INPUTS,
        .selection = &options->selection,
        .warn = warn_below_progress,
        .single_threaded = options->workers <= 1,
    };
    *intake = (struct intake){.options = options, .job = job, .error = error};
    intake->reader = reader_open(&options->inputs, &reading);
    if (job->activity != NULL)
        progress_begin();
}

static bool stop(struct intake *intake, enum pool_ending ending)
{
    intake->ended = true;
    intake->ending = ending;
    return false;
}

static bool refuse_entry(struct intake *intake, enum pool_ending ending)
{
    error_prefix(intake->error, "%s: context %" PRIu64, intake->entry.input->name, intake->entry.number);
    return stop(intake, ending);
}

static bool load_jits(struct intake *intake, const struct context *first)
{
    const struct pool_job *job = intake->job;
    const struct notes *notes = first != NULL && first->has_notes ? &first->notes : NULL;
    for (size_t i = 0; i < job->jit_count; i++) {
        job->jits[i].is_distrusted = intake->options->workers > 0;
        if (job->jits[i].jit == NULL && !jit_choose(&job->jits[i], notes, job->notify, intake->error))
            return stop(intake, POOL_JIT_REFUSED);
    }
    return true;
}

static bool can_read_twice(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].kind == INPUT_PIPE)
            return false;
    }
    return true;
}

// Every shard must take the default JIT of the whole run, whichever build made its own part.
static bool load_jits_of_whole_run(struct intake *intake)
{
    struct selection whole = intake->options->selection;
    whole.shard = whole.shard_count = 0;
    struct reader_options reading = {CHECK_INPUTS, &whole, ignore_warning, true};
    struct reader *reader = reader_open(&intake->options->inputs, &reading);
    struct entry entry;
    struct error ignored;
    enum read_result result = READ_DAMAGED;
    while (result == READ_DAMAGED)
        result = reader_next(reader, &entry, &ignored);
    bool loaded = load_jits(intake, result == READ_CONTEXT ? &entry.context : NULL);
    reader_close(reader);
    return loaded;
}

static bool lacks_a_jit(const struct pool_job *job)
{
    for (size_t i = 0; i < job->jit_count; i++) {
        if (job->jits[i].jit == NULL && job->jits[i].name == NULL)
            return true;
    }
    return false;
}

static bool start(struct intake *intake, const struct context *first)
{
    const struct pool_options *options = intake->options;
    bool needs_default = lacks_a_jit(intake->job);
    if (needs_default && first != NULL && !first->has_notes) {
        error_set(intake->error, "jitrr did not record it, so it does not say which JIT it needs: name a JIT");
        return refuse_entry(intake, POOL_FAILED);
    }
    bool is_part = needs_default && options->selection.shard_count > 1 && can_read_twice(&options->inputs);
    if (!(is_part ? load_jits_of_whole_run(intake) : load_jits(intake, first)))
        return false;
    intake->started = true;
    if (intake->job->start != NULL)
        intake->job->start(intake->job->state);
    return true;
}

static bool admit(struct intake *intake, const struct context *context)
{
    const struct interface_layout *layout = layout_for_context(context, intake->error);
    if (layout == NULL)
        return refuse_entry(intake, context->has_notes ? POOL_JIT_REFUSED : POOL_FAILED);
    if (!intake->started && !start(intake, context))
        return false;
    for (size_t i = 0; i < intake->job->jit_count; i++) {
        if (!chosen_jit_fits(&intake->job->jits[i], layout, intake->error))
            return refuse_entry(intake, POOL_JIT_REFUSED);
    }
    return true;
}

bool intake_next(struct intake *intake)
{
    if (intake->ended)
        return false;
    enum read_result result = reader_next(intake->reader, &intake->entry, &intake->damage);
    intake->is_damaged = result == READ_DAMAGED;
    switch (result) {
    case READ_CONTEXT:
        return admit(intake, &intake->entry.context);
    case READ_DAMAGED:
        return true;
    case READ_END:
        return (intake->started || start(intake, NULL)) && stop(intake, POOL_FINISHED);
    default:
        *intake->error = intake->damage;
        return stop(intake, POOL_FAILED);
    }
}

bool intake_deliver(struct intake *intake, struct work_result result)
{
    const struct context *context = result.context;
    if (context != NULL) {
        result.name = context_method_name(context, &intake->name);
        result.tier = (enum tier)context->notes.header.tier;
        result.samples = samples_count(samples_section(context));
    }
    if (result.status != WORK_DONE)
        progress_erase();
    bool wants_more = intake->job->receive(intake->job->state, &result);
    intake->delivered++;
    if (progress_is_due())
        progress_show(intake->job->activity, intake->delivered, reader_progress(intake->reader));
    return wants_more;
}

void intake_close(struct intake *intake)
{
    progress_end();
    reader_close(intake->reader);
    buffer_free(&intake->name);
}
