// Records a side of jitrr diff.
#include <fcntl.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/diff.h"
#include "record/launch/compile/compile.h"
#include "replay/pool/progress.h"
#include "shared/support/memory.h"

static void show_progress(size_t done, size_t methods)
{
    if (progress_is_due())
        progress_show("Compiling", done, done < methods ? (double)done / (double)methods : -1);
}

static void tell_of_skipped(struct diff_setup *setup, struct compile_job *job, enum side side)
{
    if (job->failed > 0)
        diff_setup_alert(setup, ALERT_IS_FAILURE, "The JIT crashed or hung in %s; 'jitrr compile' names the methods.",
                         side_name(side));
    if (job->compiled == job->methods || job->reasons.count == 0)
        return;
    string_table_sort(&job->reasons);
    char *text = must_format(
        "%zu of %zu methods in %s could not be compiled, and so were not compared. The commonest reason: %s",
        job->methods - job->compiled, job->methods, side_name(side), job->reasons.rows[0]->text);
    // Some generic methods can never be, but more than a few point to a missing dependency.
    if (job->compiled < job->methods - job->methods / 10)
        diff_setup_alert(setup, ALERT_FAILS_GATE, "%s. Name dependencies with -r.", text);
    else
        text_list_add_safe(&setup->warnings, text);
    free(text);
}

static bool compile(struct diff_arguments *arguments, enum side side, struct collect *collect, struct error *error)
{
    struct compile_job job = {
        .collect = collect,
        .assemblies = (char *[]){(char *)arguments->sides[side].operand, NULL},
        .references = (char **)arguments->references.bytes,
        .timeout = arguments->limits.timeout_seconds,
        .notify = cli_message,
        .on_progress = show_progress,
    };
    progress_begin();
    bool compiled = compile_assemblies(&job, error);
    progress_end();
    arguments->interrupt = collect->run.interrupt;
    if (compiled)
        tell_of_skipped(arguments->setup, &job, side);
    compile_job_free(&job);
    return compiled;
}

static bool run_command(struct diff_arguments *arguments, enum side side, struct collect *collect, struct error *error)
{
    cli_message("recording the %s side", side_name(side));
    collect->run.output_to_stderr = true;
    bool collected = collect_command(collect, arguments->command, error);
    int status = collect->run.exit_status;
    if (collect->run.signal == SIGINT || collect->run.signal == SIGTERM || collect->run.signal == SIGHUP) {
        arguments->interrupt = collect->run.signal;
        return error_set(error, "the command was interrupted");
    }
    if (status != 0 && !collected)
        return error_prefix(error, "the command ended with status %d", status);
    if (status != 0)
        diff_setup_alert(arguments->setup, ALERT_IS_FAILURE,
                         "The command failed in %s, with status %d, so that side holds only what ran until then.",
                         side_name(side), status);
    return collected;
}

static bool record(struct diff_arguments *arguments, enum side side, const char *path, struct error *error)
{
    struct diff_side *own = &arguments->sides[side];
    char *shim = launch_find_shim(error);
    struct launch_settings settings = {
        .shim = shim,
        .runtime = own->version != NULL ? &own->runtime : NULL,
        .variables = own->variables.items,
        .filter = &arguments->limits.selection.filter,
        .thin = true,
        .all_methods = arguments->all_methods,
        .sample = arguments->command != NULL && !arguments->no_samples ? SAMPLER_ON : SAMPLER_OFF,
    };
    struct collect collect = {&settings, path, .warn = cli_warn};
    bool recorded = shim != NULL &&

                    (arguments->command != NULL ? run_command : compile)(arguments, side, &collect, error);
    collect_free(&collect);
    free(shim);
    return recorded || error_prefix(error, "%s", side_name(side));
}

// The file stays open and loses its name, so that nothing is left behind however this process ends.
static bool add_nameless(struct inputs *inputs, const char *path, struct error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    char *link = must_format("/proc/self/fd/%d", file);
    bool added = file >= 0 ? inputs_add(inputs, link, error) : error_errno(error, "cannot open %s", path);
    if (added) {
        free(inputs->items->name);
        inputs->items->name = must_duplicate("the recording");
    }
    free(link);
    return added;
}

bool diff_record(struct diff_arguments *arguments, enum side side, struct inputs *inputs, struct error *error)
{
    const char *kept = arguments->sides[side].recording;
    if (kept != NULL)
        return record(arguments, side, kept, error) && inputs_add(inputs, kept, error);
    char *folder = temporary_folder_make(error);
    if (folder == NULL)
        return false;
    char *path = must_format("%s/%s.mch", folder, side_name(side));
    bool recorded = record(arguments, side, path, error) && add_nameless(inputs, path, error);
    temporary_folder_remove(folder);
    free(path);
    return recorded;
}
