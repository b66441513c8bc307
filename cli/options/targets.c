#include "cli/options/targets.h"

#include "cli/command.h"
#include "cli/options/record_options.h"
#include "diff/target_recording.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/files.h"

enum {
    KEY_FRAMEWORK = 0x5000,
    KEY_RUNTIME,
    KEY_INSTANTIATE,
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct target_settings *settings = state->input;
    if (key == ARGP_KEY_INIT)
        settings->notify = cli_message;
    else if (key == KEY_FRAMEWORK)
        settings->framework = argument;
    else if (key == KEY_RUNTIME)
        settings->runtime_version = cli_runtime_version(state, argument);
    else if (key == 'r')
        text_list_add(&settings->references, argument);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp target_parser = {
    .options =
        (const struct argp_option[]){
            {"framework", KEY_FRAMEWORK, "NAME", 0,
             "Of a project's or a package's frameworks, take this one, such as net8.0 (default: the newest that the "
             "runtime can run)",
             0},
            {"runtime", KEY_RUNTIME, "VERSION", 0,
             "Use this .NET, such as 9 or 9.0.23, which need not be installed (default for a TARGET: the newest "
             "installed)",
             0},
            {"reference", 'r', "PATH", 0, "An assembly, or a folder of them, that a TARGET depends on", 0},
            {0},
        },
    .parser = parse_option,
};

static error_t parse_instantiate(int key, char *argument, struct argp_state *state)
{
    if (key != KEY_INSTANTIATE)
        return ARGP_ERR_UNKNOWN;
    if (!compile_add_instantiation(state->input, argument))
        argp_error(state,
                   "--instantiate takes CLASS:METHOD with types in brackets, such as 'Kit:Twice[double]' or "
                   "'Box[int]:*', not '%s'",
                   argument);
    return 0;
}

const struct argp instantiate_parser = {
    .options =
        (const struct argp_option[]){
            {"instantiate", KEY_INSTANTIATE, "METHOD", 0,
             "Also compile this instantiation, such as 'Kit:Twice[double]' or 'Box[Point]:*'", 0},
            {0},
        },
    .parser = parse_instantiate,
};

bool targets_find(struct targets *targets, struct error *error)
{
    const struct target_settings *settings = &targets->settings;
    if (!runtime_prepare(&targets->runtime, settings->runtime_version, cli_message, error))
        return false;
    AUTO_FREE_BY(text_list_free) struct text_list operands = {0};
    LIST_EACH (operand, targets->operands)
        paths_expand(*operand, &operands);
    LIST_EACH (operand, operands)
        if (!target_add(&targets->found, *operand, settings, version_major(targets->runtime.version), error))
            return false;
    return true;
}

bool targets_record(struct targets *targets, struct pool_options *pool, bool keeps_framework_apart, struct error *error)
{
    targets->job.notify = cli_message;
    struct target_recording recording = {
        .side = {.settings = {.runtime = &targets->runtime, .filter = &pool->selection.filter}, .warn = cli_warn},
        .job = &targets->job,
        .target = &targets->found,
        .settings = &targets->settings,
        .limits = pool,
        .inputs = &pool->inputs,
        .uses_cache = true,
        .framework = keeps_framework_apart ? &targets->framework : NULL,
    };
    bool is_made = target_recordings_make(&recording, 1, error);
    targets->apart = recording.framework;
    return is_made;
}

void targets_note_skipped(struct targets *targets)
{
    struct compile_job *job = &targets->job;
    if (job->compiled == job->methods || job->reasons.count == 0)
        return;
    string_table_sort(&job->reasons);
    cli_message("%zu of %zu methods could not be compiled; 'jitrr compile' says why. The commonest reason: %s",
                job->methods - job->compiled, job->methods, job->reasons.rows[0]->text);
}

void targets_finish(struct targets *targets)
{
    compile_job_free(&targets->job);
    framework_free(&targets->framework);
    target_free(&targets->found);
    runtime_free(&targets->runtime);
    text_list_free(&targets->operands);
    text_list_free(&targets->settings.references);
    interrupt_die_of(targets->found.interrupt);
}
