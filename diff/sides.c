#include "diff/sides.h"

#include <limits.h>
#include <sys/param.h>

#include "diff/target_recording.h"
#include "replay/compare/builds/recordings.h"
#include "shared/dotnet/dotnet_install.h"

static bool has_one_target(const struct diff_job *job)
{
    return job->revision == NULL && job->sides[SIDE_BASE].operand == job->sides[SIDE_DIFF].operand;
}

static void tell_of_skipped(struct setup *setup, struct compile_job *job, enum side side)
{
    if (job->failed > 0)
        setup_alert(setup, ALERT_IS_FAILURE, "The JIT crashed or hung in %s; 'jitrr compile' names the methods.",
                    side_name(side));
    if (job->compiled == job->methods || job->reasons.count == 0)
        return;
    string_table_sort(&job->reasons);
    char *text = must_format(
        "%zu of %zu methods in %s could not be compiled, and so were not compared. The commonest reason: %s",
        job->methods - job->compiled, job->methods, side_name(side), job->reasons.rows[0]->text);
    // Some generic methods can never be, but more than a few point to a missing dependency.
    if (job->compiled < job->methods - job->methods / 10)
        setup_alert(setup, ALERT_FAILS_GATE, "%s%s Name dependencies with -r.", text,
                    text[strlen(text) - 1] == '.' ? "" : ".");
    else
        setup_warn(setup, "%s", text);
    free(text);
}

static void list_method(struct diff_job *job, enum side side, struct uncompiled_method method)
{
    struct string_table *texts = &job->pipeline.result->setup.texts;
    const struct filter *filter = &job->pipeline.limits->selection.filter;
    if (filter_takes_assembly(filter, method.assembly) && compile_filter_takes(filter, method.name))
        LIST_ADD(job->listed[side]) =
            (struct listed_method){method.il_hash, string_table_keep_safe(texts, method.name),
                                   method.reason != NULL ? string_table_keep_safe(texts, method.reason) : NULL};
}

struct listing {
    struct diff_job *job;
    enum side side;
    struct string_table met; // merged recordings may each list a method
};

static bool list_uncompiled(void *state, struct entry *entry, struct error *error)
{
    (void)error;
    struct listing *it = state;
    const struct notes *notes = &entry->context.notes;
    struct uncompiled_method method;
    for (struct span rest = notes->sections[NOTE_UNCOMPILED];
         entry->context.has_notes && uncompiled_next(&rest, &method);) {
        AUTO_FREE char *key = must_format("%d %016llx %s\n%s", it->side, (unsigned long long)method.il_hash,
                                          method.assembly, method.name);
        if (string_table_add(&it->met, key)->count == 1)
            list_method(it->job, it->side, method);
    }
    return true;
}

// A filter may pass over the context that has the list. Damage is told of when the recordings are compared.
static void list_recordings(struct diff_job *job)
{
    struct listing it = {.job = job};
    for (; it.side < SIDE_COUNT; it.side++) {
        if (job->sides[it.side].is_recording)
            reader_visit(&job->pipeline.sources[it.side].inputs,
                         (struct reader_options){.check = CHECK_FRAMING, .warn = warning_ignore}, list_uncompiled, &it,
                         NULL, &(struct error){0});
    }
    string_table_free(&it.met);
}

static void list_compiled(struct diff_job *job, enum side side, struct compile_job *compiled)
{
    tell_of_skipped(&job->pipeline.result->setup, compiled, side);
    job->listed[side].has_all = true;
    for (const struct compile_input *input = compiled->inputs; input < compiled->inputs + compiled->input_count;
         input++) {
        LIST_EACH (method, input->methods)
            list_method(job, side,
                        (struct uncompiled_method){method->il_hash, method->name,
                                                   method->is_compiled ? NULL : method->reason, input->name});
    }
}

static struct side_recording recording_of(struct diff_job *job, enum side side)
{
    struct diff_side *own = &job->sides[side];
    return (struct side_recording){
        .settings.runtime = own->runtime.version != NULL ? &own->runtime : NULL,
        .settings.variables = own->variables.items,
        .settings.filter = &job->pipeline.limits->selection.filter,
        .settings.all_methods = job->all_methods,
        .settings.sample = job->command != NULL && !job->no_samples ? SAMPLER_ON : SAMPLER_OFF,
        .warn = job->warn,
    };
}

static bool is_target(const struct diff_side *side)
{
    return side->operand != NULL && !side->is_recording;
}

static bool compile_sides(struct diff_job *job, struct error *error)
{
    struct compile_job compiles[SIDE_COUNT] = {{.notify = job->pipeline.notify}, {.notify = job->pipeline.notify}};
    struct target_recording recordings[SIDE_COUNT];
    size_t count = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct diff_side *own = &job->sides[side];
        if (is_target(own) && !(side == SIDE_BASE && job->pipeline.lacks_base))
            recordings[count++] = (struct target_recording){
                .side = recording_of(job, side),
                .job = &compiles[side],
                .target = &job->sides[has_one_target(job) ? SIDE_BASE : side].target,
                .settings = &job->targets,
                .limits = job->pipeline.limits,
                .inputs = &job->pipeline.sources[side].inputs,
                .name = side_name(side),
                .kept_path = own->kept_path,
                .uses_cache = !job->takes_no_shortcuts,
                .framework = &own->framework,
            };
    }
    bool are_made = count == 0 || target_recordings_make(recordings, count, error);
    for (const struct target_recording *each = recordings; each < recordings + count; each++) {
        enum side side = (enum side)(each->job - compiles);
        job->interrupt = MAX(job->interrupt, each->target->interrupt);
        job->pipeline.frameworks[side] = each->framework;
        if (are_made)
            list_compiled(job, side, each->job);
        compile_job_free(each->job);
    }
    return are_made;
}

static bool run_command(struct diff_job *job, enum side side, struct collect *collect, struct error *error)
{
    job->pipeline.notify("recording the %s side", side_name(side));
    collect->run.output_to_stderr = true;
    bool collected = collect_command(collect, job->command, error);
    int status = collect->run.exit_status;
    if (signal_is_interrupt(collect->run.signal)) {
        job->interrupt = collect->run.signal;
        return error_set(error, "the command was interrupted");
    }
    if (status != 0 && !collected)
        return error_prefix(error, "the command ended with status %d", status);
    if (status != 0)
        setup_alert(&job->pipeline.result->setup, ALERT_IS_FAILURE,
                    "The command failed in %s, with status %d, so that side holds only what ran until then.",
                    side_name(side), status);
    return collected;
}

static bool record(struct diff_job *job, enum side side, struct error *error)
{
    struct side_recording recording = recording_of(job, side);
    bool is_made = side_recording_begin(&recording, job->sides[side].kept_path, error) &&
                   run_command(job, side, &recording.collect, error);
    return side_recording_end(&recording, is_made, &job->pipeline.sources[side].inputs, error) ||
           error_prefix(error, "%s", side_name(side));
}

static bool open_side(struct diff_job *job, enum side side, struct error *error)
{
    const char *operand = job->sides[side].operand;
    struct inputs *inputs = &job->pipeline.sources[side].inputs;
    if (job->sides[side].is_recording)
        return inputs_add(inputs, operand, error) &&
               (inputs_can_be_read_twice(inputs) ||
                error_set(error, "%s is a pipe, and diff must read it more than once", operand));
    return job->command == NULL || record(job, side, error);
}

// Reports are made to be posted, and a command's arguments may hold a password.
static const char *name_program(struct setup *setup, char **command)
{
    bool is_hosted = command[1] != NULL && file_is_assembly(command[1]);
    return setup_text(setup, "%s%s%s%s", command[0], is_hosted ? " " : "", is_hosted ? command[1] : "",
                      command[1 + is_hosted] != NULL ? " ..." : "");
}

static bool find_targets(struct diff_job *job, struct error *error)
{
    struct diff_side *base = &job->sides[SIDE_BASE], *diff = &job->sides[SIDE_DIFF];
    // Both runtimes must be able to run the one framework.
    long major = LONG_MAX;
    for (const struct diff_side *side = base; side <= diff; side++)
        major = is_target(side) ? MIN(major, version_major(side->runtime.version)) : major;
    if (job->revision != NULL)
        return target_add_against(&base->target, &diff->target, diff->operand, job->revision, &job->targets, major,
                                  error);
    for (struct diff_side *side = base; side <= (has_one_target(job) ? base : diff); side++) {
        if (is_target(side) && !target_add(&side->target, side->operand, &job->targets,
                                           has_one_target(job) ? major : version_major(side->runtime.version), error))
            return false;
    }
    return true;
}

bool diff_job_prepare(struct diff_job *job, struct error *error)
{
    for (struct diff_side *side = job->sides; side < job->sides + SIDE_COUNT; side++) {
        if ((side->version != NULL || is_target(side)) &&
            !runtime_prepare(&side->runtime, side->version, job->targets.notify, error))
            return false;
    }
    bool is_found = find_targets(job, error);
    job->interrupt = MAX(job->sides[SIDE_BASE].target.interrupt, job->sides[SIDE_DIFF].target.interrupt);
    return is_found;
}

enum pool_ending diff_job_run(struct diff_job *job, struct chosen_jit jits[SIDE_COUNT], struct error *error)
{
    struct pipeline *pipeline = &job->pipeline;
    struct setup *setup = &pipeline->result->setup;
    pipeline->takes_no_shortcuts = job->takes_no_shortcuts;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct diff_side *own = &job->sides[side];
        setup->sides[side].subject =
            own->operand == NULL ? name_program(setup, job->command)
            : side == SIDE_BASE && job->revision != NULL
                ? setup_text(setup, "%s at the merge base with %s", own->operand, job->revision)
                : setup_text(setup, "%s", own->operand);
        text_list_add(&setup->inputs, setup->sides[side].subject);
    }
    pipeline->lacks_base = job->revision != NULL && job->sides[SIDE_BASE].target.assemblies.count == 0;
    if (pipeline->lacks_base)
        setup_alert(setup, ALERT_ONLY_TELLS,
                    "%s is new since the merge base with %s, so all its methods are. The sites of new methods fail no "
                    "gate; 'jitrr check' holds them to rules.",
                    job->sides[SIDE_DIFF].operand, job->revision);
    if (!open_side(job, SIDE_BASE, error) || !open_side(job, SIDE_DIFF, error) || !compile_sides(job, error))
        return POOL_FAILED;
    list_recordings(job);
    return recordings_compare(pipeline, jits, job->listed, error);
}

void diff_job_free(struct diff_job *job)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        inputs_free(&job->pipeline.sources[side].inputs);
        text_list_free(&job->sides[side].variables);
        LIST_FREE(job->listed[side]);
        framework_free(&job->sides[side].framework);
        runtime_free(&job->sides[side].runtime);
        target_free(&job->sides[side].target);
        free(job->sides[side].kept_path);
    }
    text_list_free(&job->targets.references);
    pipeline_free(&job->pipeline);
}
