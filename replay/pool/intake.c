#include "replay/pool/parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "replay/answers/compile.h"
#include "replay/pool/progress.h"
#include "shared/collection/samples.h"

static void warn_below_progress(const char *text)
{
    progress_erase();
    collection_warn(NULL, "%s", text);
}

static bool stop(struct intake *intake, enum pool_ending ending)
{
    intake->ended = true;
    intake->ending = ending;
    return false;
}

static bool refuse_entry(struct intake *intake, const struct entry *entry, enum pool_ending ending)
{
    error_prefix(intake->error, "%s: context %" PRIu64, entry->input->name, entry->number);
    return stop(intake, ending);
}

static size_t count_named(const struct pool_job *job)
{
    size_t count = 0;
    for (size_t i = 0; i < job->jit_count; i++)
        count += job->jits[i].name != NULL;
    return count;
}

static void announce_later_jit(const struct intake *intake, const struct entry *entry, const struct chosen_jit *first)
{
    struct chosen_jit alone = *chosen_jit_for(first, &entry->context);
    alone.next = NULL;
    struct buffer text = {0};
    chosen_jit_describe(&alone, &text);
    intake->job->notify("context %" PRIu64 " and its like take the JIT %s", entry->number, buffer_text(&text));
    buffer_free(&text);
}

static bool provide_side(struct intake *intake, const struct entry *entry, const struct interface_layout *layout,
                         struct chosen_jit *first)
{
    const struct pool_job *job = intake->job;
    enum provision provision = chosen_jit_provide(first, &entry->context, layout, job->notify, intake->error);
    intake->jit_changes += provision == PROVISION_NEW;
    if (provision == PROVISION_NEW && intake->started && job->start != NULL && first->next != NULL)
        announce_later_jit(intake, entry, first);
    if (provision == PROVISION_FAILED)
        return stop(intake, POOL_JIT_REFUSED);
    if (provision == PROVISION_UNFIT && first->name == NULL)
        return refuse_entry(intake, entry, POOL_JIT_REFUSED);
    return provision != PROVISION_UNFIT;
}

// False when the run must end, and when a named JIT does not fit. The error says why.
static bool provide_jits(struct intake *intake, const struct entry *entry)
{
    const struct pool_job *job = intake->job;
    const struct context *context = &entry->context;
    const struct interface_layout *layout = layout_for_context(context, intake->error);
    if (layout == NULL && context->has_notes)
        return count_named(job) == 0 && refuse_entry(intake, entry, POOL_JIT_REFUSED);
    if (layout == NULL)
        return refuse_entry(intake, entry, POOL_FAILED);
    if (!context->has_notes && count_named(job) < job->jit_count) {
        error_set(intake->error, "jitrr did not record it, so it does not say which JIT it needs: name a JIT");
        return refuse_entry(intake, entry, POOL_FAILED);
    }
    // The named go first, so that no default is loaded for a context that is left out.
    for (int named = 1; named >= 0; named--) {
        for (size_t i = 0; i < job->jit_count; i++) {
            if ((job->jits[i].name != NULL) == named && !provide_side(intake, entry, layout, &job->jits[i]))
                return false;
        }
    }
    return intake->admitted_any = true;
}

static void leave_out(struct intake *intake, const struct entry *entry)
{
    const struct context *context = &entry->context;
    struct error ignored;
    const struct interface_layout *layout = layout_for_context(context, &ignored);
    struct origin origin = notes_origin(&context->notes);
    char target[TARGET_TEXT_SIZE];
    char kind[64];
    snprintf(kind, sizeof kind, target_is_native(origin) ? "%s" : "%s for %s",
             layout != NULL ? layout->name : "an unknown version of .NET", origin_target(origin, target));
    struct string_row *row = string_table_add(&intake->left_out, kind);
    if (row->value == NULL)
        row->value = must_format("%s: context %" PRIu64 ": %s", entry->input->name, entry->number, intake->error->text);
    if (intake->job->left_out != NULL)
        string_table_add(intake->job->left_out, kind);
}

static bool lacks_jits(void *intake, struct entry *entry, struct error *error)
{
    (void)error;
    return !provide_jits(intake, entry) && !((struct intake *)intake)->ended;
}

// Every shard must name the first JITs of the whole run, whichever build made its own part.
static void provide_jits_of_whole_run(struct intake *intake)
{
    struct selection whole = intake->options->selection;
    whole.shard = whole.shard_count = 0;
    struct reader_options reading = {
        .check = CHECK_INPUTS, .selection = &whole, .warn = warning_ignore, .single_threaded = true};
    reader_visit(&intake->inputs, reading, lacks_jits, intake, NULL, &(struct error){0});
}

// The same for a pipe, which is read only once.
static void provide_first_jits(void *state, const struct entry *entry)
{
    struct intake *intake = state;
    if (!intake->admitted_any && !intake->ended)
        provide_jits(intake, entry);
}

static bool start(struct intake *intake)
{
    if (!intake->started && intake->job->start != NULL)
        intake->job->start(intake->job->state);
    return intake->started = true;
}

static bool finish(struct intake *intake)
{
    const struct pool_job *job = intake->job;
    if (intake->left_out.count > 0 && !intake->admitted_any) {
        error_set(intake->error,
                  "%.800s\nA JIT replays only its own version and target. To compare two versions, "
                  "record on each and use 'jitrr diff'.",
                  (const char *)intake->left_out.rows[0]->value);
        return stop(intake, POOL_JIT_REFUSED);
    }
    for (size_t i = 0; i < job->jit_count; i++) {
        if (job->jits[i].jit == NULL && !jit_choose(&job->jits[i], job->notify, intake->error))
            return stop(intake, POOL_JIT_REFUSED);
    }
    return start(intake) && stop(intake, POOL_FINISHED);
}

bool intake_admit(struct intake *intake, const struct entry *entry)
{
    if (intake->ending == POOL_FINISHED && provide_jits(intake, entry))
        return start(intake);
    if (intake->ending == POOL_FINISHED)
        leave_out(intake, entry);
    return false;
}

bool intake_next(struct intake *intake)
{
    intake->is_unread =
        !intake->ended && intake->workers_read && intake->last_had_notes && reader_skip(intake->reader, &intake->entry);
    if (intake->is_unread)
        return true;
    while (!intake->ended) {
        enum read_result result = reader_next(intake->reader, &intake->entry, &intake->damage);
        intake->is_damaged = result == READ_DAMAGED;
        if (result == READ_END)
            return finish(intake);
        if (result == READ_FAILED) {
            *intake->error = intake->damage;
            return stop(intake, POOL_FAILED);
        }
        intake->last_had_notes = !intake->is_damaged && intake->entry.context.has_notes;
        if (intake->is_damaged || intake_admit(intake, &intake->entry))
            return true;
    }
    return false;
}

void intake_open(struct intake *intake, const struct pool_options *options, const struct pool_job *job,
                 struct error *error)
{
    struct reader_options reading = {
        .check = job->reads_results ? CHECK_EVERYTHING : CHECK_INPUTS,
        .selection = &options->selection,
        .warn = warn_below_progress,
        .single_threaded = options->workers <= 1,
        .dealt_away = provide_first_jits,
        .state = intake,
    };
    *intake = (struct intake){.options = options, .inputs = options->inputs, .job = job, .error = error};
    intake->workers_read = options->workers > 0;
    for (size_t i = 0; i < job->jit_count; i++)
        job->jits[i].is_distrusted = options->workers > 0;
    const struct interface_layout *likely = job->jit_count > 0 ? chosen_jit_likely_layout(job->jits) : NULL;
    if (likely != NULL)
        intake->inputs.likely_version = likely->guid;
    if (options->selection.shard_count > 1 && inputs_can_be_read_twice(&options->inputs))
        provide_jits_of_whole_run(intake);
    intake->reader = reader_open(&intake->inputs, &reading);
    if (job->activity != NULL)
        progress_begin();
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
    for (size_t i = 0; intake->ended && intake->ending == POOL_FINISHED && i < intake->left_out.count; i++) {
        const struct string_row *row = intake->left_out.rows[i];
        intake->job->notify("left out %" PRIu64 " context%s of %s. The first is %s", row->count,
                            row->count == 1 ? "" : "s", row->text, (const char *)row->value);
    }
    string_table_free(&intake->left_out);
    reader_close(intake->reader);
    buffer_free(&intake->name);
}
