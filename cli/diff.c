// jitrr diff
#include <errno.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/options/comparing.h"
#include "cli/options/options.h"
#include "cli/options/record_options.h"
#include "cli/options/reporting.h"
#include "diff/sides.h"
#include "record/launch/compile/compile.h"
#include "replay/compare/live_options.h"

struct diff_arguments {
    struct diff_job job;
    struct text_list symbols;
    bool keeps_recordings;
    struct pool_options limits; // its workers, timeout and filter
    struct report_files files;
    struct setup *setup;
};

// Of each two, the base's is first.
enum {
    KEY_BASE_RUNTIME = 0x100,
    KEY_DIFF_RUNTIME,
    KEY_BASE_OPTION,
    KEY_DIFF_OPTION,
    KEY_RUNTIME,
    KEY_ALL_METHODS,
    KEY_NO_SAMPLE,
    KEY_KEEP,
    KEY_TIMEOUT,
};

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "When diff does the recording:", 1},
    {"base-runtime", KEY_BASE_RUNTIME, "VERSION", 0, "The base's .NET, such as 8 or 9.0.23; it need not be installed",
     0},
    {"diff-runtime", KEY_DIFF_RUNTIME, "VERSION", 0, "The diff's .NET", 0},
    {"runtime", KEY_RUNTIME, "VERSION", 0, "The .NET of each side that names none", 0},
    {"base-option", KEY_BASE_OPTION, "K=V", 0, "Set DOTNET_K=V for the base; integers are hexadecimal", 0},
    {"diff-option", KEY_DIFF_OPTION, "K=V", 0, "Set DOTNET_K=V for the diff", 0},
    {"reference", 'r', "PATH", 0, "An assembly's dependency, or a folder of them", 0},
    {"all-methods", KEY_ALL_METHODS, NULL, 0, "Run the command with every method fully optimised, and no profile", 0},
    {"no-sample", KEY_NO_SAMPLE, NULL, 0, "Do not sample the command to find its hot methods", 0},
    {"keep-recordings", KEY_KEEP, NULL, 0, "Leave base.mch and diff.mch in the folder of -o", 0},
    {NULL, 0, NULL, 0, "Which methods, and how:", 2},
    {"jobs", 'j', "N", 0, "Workers (default: one for each core)", 0},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "Fail a compile that takes longer (default: 60); 0 waits for ever", 0},
    {0},
};

static void add_option(struct diff_arguments *arguments, enum side side, const char *argument, struct argp_state *state)
{
    const char *option = option_bare_name(argument);
    if (option[0] == '=' || strchr(option, '=') == NULL)
        argp_error(state, "an option is NAME=VALUE, such as EnableAVX2=0, not '%s'", argument);
    text_list_add_safe(&arguments->setup->sides[side].options, option);
    text_list_printf(&arguments->job.sides[side].variables, "DOTNET_%s", option);
}

static void check_sides(struct diff_arguments *arguments, struct argp_state *state)
{
    struct diff_side *base = &arguments->job.sides[SIDE_BASE];
    struct diff_side *diff = &arguments->job.sides[SIDE_DIFF];
    if (base->operand == NULL && arguments->job.command == NULL)
        argp_error(state, "name two recordings or assemblies, one assembly, or -- and a command");
    if (base->operand != NULL && arguments->job.command != NULL)
        argp_error(state, "a command runs on both sides, so '%s' has no place", base->operand);
    if (arguments->keeps_recordings && arguments->files.folder == NULL)
        argp_error(state, "--keep-recordings needs -o DIR");
    for (const struct diff_side *side = base; side <= diff; side++) {
        if (side->operand != NULL && strcmp(side->operand, "-") != 0 && access(side->operand, R_OK) != 0)
            argp_failure(state, EXIT_ERROR, errno, "cannot open %s", side->operand);
    }
    if (base->operand != NULL && diff->operand == NULL) {
        if (diff_side_is_recording(base))
            argp_error(state, "%s is no assembly: name a second recording, or put -- before a command", base->operand);
        if (base->version == diff->version && base->variables.count + diff->variables.count == 0)
            argp_error(state, "the sides are the same: name a second assembly, or a runtime or an option for one side");
        diff->operand = base->operand;
    }
    for (const struct diff_side *side = base; side <= diff; side++) {
        if (diff_side_is_recording(side) && (side->version != NULL || side->variables.count > 0))
            argp_error(
                state,
                "%s is a recording, so its runtime and options are settled; 'jitrr asmdiffs' replays it otherwise",
                side->operand);
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct diff_arguments *arguments = state->input;
    struct error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->limits.selection.filter;
        state->child_inputs[1] = arguments->setup;
        state->child_inputs[2] = &arguments->files;
        state->child_inputs[3] = &arguments->symbols;
        break;
    case KEY_BASE_RUNTIME:
    case KEY_DIFF_RUNTIME:
        arguments->job.sides[key - KEY_BASE_RUNTIME].version = cli_runtime_version(state, argument);
        break;
    case KEY_RUNTIME:
        for (struct diff_side *side = arguments->job.sides; side < arguments->job.sides + SIDE_COUNT; side++)
            side->version = side->version != NULL ? side->version : cli_runtime_version(state, argument);
        break;
    case KEY_BASE_OPTION:
    case KEY_DIFF_OPTION:
        add_option(arguments, (enum side)(key - KEY_BASE_OPTION), argument, state);
        break;
    case 'r':
        text_list_add(&arguments->job.references, argument);
        break;
    case KEY_ALL_METHODS:
        arguments->job.all_methods = true;
        break;
    case KEY_NO_SAMPLE:
        arguments->job.no_samples = true;
        break;
    case KEY_KEEP:
        arguments->keeps_recordings = true;
        break;
    case 'j':
        arguments->limits.workers = (unsigned)cli_number(state, "-j", argument, 0, WORKER_LIMIT);
        break;
    case KEY_TIMEOUT:
        if (!pool_set_timeout(&arguments->limits, argument, &error))
            argp_error(state, "%s", error.text);
        break;
    case ARGP_KEY_ARG:
        if (state->quoted > 0 && state->next > state->quoted)
            arguments->job.command = cli_take_command(state);
        else if (state->arg_num < SIDE_COUNT)
            arguments->job.sides[state->arg_num].operand = argument;
        else
            argp_error(state, "there are two sides, so '%s' has no place; put -- before a command", argument);
        break;
    case ARGP_KEY_END:
        check_sides(arguments, state);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "BASE DIFF\nASSEMBLY\n-- COMMAND...",
    .doc = "Compare the code that the JIT makes of two builds, on two runtimes, or under two sets of options. BASE and "
           "DIFF are each an assembly or a recording.\v"
           "Examples:\n"
           "  jitrr diff main/Lib.dll pr/Lib.dll --fail-on-new allocation,range_check\n"
           "  jitrr diff --base-runtime 8 --diff-runtime 10 -o report -- dotnet app.dll\n"
           "  jitrr diff --diff-option EnableAVX2=0 Lib.dll\n"
           "  jitrr diff monday.mch friday.mch\n\n"
           "Exit status: 0 no difference, 1 a compile or the command failed, 2 differences, 3 missing answers, "
           "254 a JIT would not load, 255 nothing to compare, or any other error.",
    .children = (const struct argp_child[]){{&filter_parser, 0, NULL, 2},
                                            {&verdict_parser, 0, "The verdict and the reports:", 3},
                                            {&report_files_parser, 0, NULL, 3},
                                            {&symbols_parser, 0, NULL, 3},
                                            {0}},
};

// The assemblies that were named bring their own symbols.
static struct symbols *open_symbols(struct diff_arguments *arguments)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (arguments->job.sides[side].operand != NULL && !diff_side_is_recording(&arguments->job.sides[side]))
            text_list_add(&arguments->symbols, arguments->job.sides[side].operand);
    }
    for (char **word = arguments->job.command; word != NULL && *word != NULL; word++) {
        if (file_is_assembly(*word))
            text_list_add(&arguments->symbols, *word);
    }
    return cli_open_symbols(&arguments->symbols);
}

// The recordings that are kept are outputs too.
static bool open_outputs(struct diff_arguments *arguments, struct error *error)
{
    struct inputs operands = {0};
    bool opened = true;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (arguments->job.sides[side].operand != NULL)
            LIST_ADD(operands) = (struct input){.path = (char *)arguments->job.sides[side].operand};
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct diff_side *own = &arguments->job.sides[side];
        if (arguments->keeps_recordings && !diff_side_is_recording(own))
            own->kept_path = must_format("%s/%s.mch", arguments->files.folder, side_name(side));
        opened = opened && inputs_spare(&operands, own->kept_path, error);
    }
    opened = opened && report_files_open(&arguments->files, &operands, error);
    LIST_FREE(operands);
    return opened;
}

static void note_commands(struct diff_arguments *arguments, enum side side)
{
    const struct diff_side *own = &arguments->job.sides[side];
    char *path = diff_side_is_recording(own) ? (char *)own->operand : own->kept_path;
    struct select_options select = {.pool = arguments->limits, .paths = {&path, .count = 1}};
    if (path != NULL)
        cli_note_commands(arguments->setup, side, &select, &(struct chosen_jit){0}, &(struct jit_settings){0});
}

int diff_main(int argc, char **argv)
{
    struct result result = {.setup = setup_of(RUN_DIFF)};
    struct diff_arguments arguments = {
        .job.warn = cli_warn,
        .limits = {.workers = pool_default_workers(), .timeout_seconds = DEFAULT_TIMEOUT_SECONDS},
        .setup = &result.setup,
    };
    cli_parse(&parser, argc, argv, ARGP_IN_ORDER, &arguments);
    struct diff_job *job = &arguments.job;
    result.setup.align_loops = true;
    job->pipeline = (struct pipeline){
        .result = &result,
        .limits = &arguments.limits,
        .symbols = open_symbols(&arguments),
        .makes_listings = arguments.files.folder != NULL || arguments.files.json_path != NULL,
        .notify = cli_message,
    };
    struct error error;
    enum pool_ending ending = open_outputs(&arguments, &error) ? diff_job_run(job, &error) : POOL_FAILED;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        note_commands(&arguments, side);
    int status = cli_conclude(ending, &error, &arguments.files, &result);

    symbols_close(job->pipeline.symbols);
    diff_job_free(job);
    result_free(&result);
    report_files_close(&arguments.files);
    selection_free(&arguments.limits.selection);
    text_list_free(&arguments.symbols);
    command_die_alike(&(struct command_run){.signal = job->interrupt});
    return status;
}
