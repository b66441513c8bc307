// jitrr diff
#include "cli/diff.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/options/options.h"
#include "cli/options/record_options.h"
#include "record/launch/compile/compile.h"
#include "replay/compare/builds/recordings.h"
#include "replay/compare/live_options.h"
#include "shared/support/memory.h"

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

static void add_path(struct buffer *paths, const char *path)
{
    buffer_append(paths, (const void *)&path, sizeof path);
}

static void add_option(struct diff_arguments *arguments, enum side side, const char *argument, struct argp_state *state)
{
    const char *option = option_bare_name(argument);
    if (option[0] == '=' || strchr(option, '=') == NULL)
        argp_error(state, "an option is NAME=VALUE, such as EnableAVX2=0, not '%s'", argument);
    text_list_add_safe(&arguments->setup->sides[side].options, option);
    text_list_printf(&arguments->sides[side].variables, "DOTNET_%s", option);
}

static bool is_recorded_here(const struct diff_side *side)
{
    return side->operand == NULL || file_is_assembly(side->operand);
}

static void check_sides(struct diff_arguments *arguments, struct argp_state *state)
{
    struct diff_side *base = &arguments->sides[SIDE_BASE];
    struct diff_side *diff = &arguments->sides[SIDE_DIFF];
    if (base->operand == NULL && arguments->command == NULL)
        argp_error(state, "name two recordings or assemblies, one assembly, or -- and a command");
    if (base->operand != NULL && arguments->command != NULL)
        argp_error(state, "a command runs on both sides, so '%s' has no place", base->operand);
    if (arguments->keeps_recordings && arguments->files.folder == NULL)
        argp_error(state, "--keep-recordings needs -o DIR");
    for (const struct diff_side *side = base; side <= diff; side++) {
        if (side->operand != NULL && strcmp(side->operand, "-") != 0 && access(side->operand, R_OK) != 0)
            argp_failure(state, EXIT_ERROR, errno, "cannot open %s", side->operand);
    }
    if (base->operand != NULL && diff->operand == NULL) {
        if (!is_recorded_here(base))
            argp_error(state, "%s is no assembly: name a second recording, or put -- before a command", base->operand);
        if (base->version == diff->version && base->variables.count + diff->variables.count == 0)
            argp_error(state, "the sides are the same: name a second assembly, or a runtime or an option for one side");
        diff->operand = base->operand;
    }
    for (const struct diff_side *side = base; side <= diff; side++) {
        if (!is_recorded_here(side) && (side->version != NULL || side->variables.count > 0))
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
        arguments->sides[key - KEY_BASE_RUNTIME].version = cli_runtime_version(state, argument);
        break;
    case KEY_RUNTIME:
        for (struct diff_side *side = arguments->sides; side < arguments->sides + SIDE_COUNT; side++)
            side->version = side->version != NULL ? side->version : cli_runtime_version(state, argument);
        break;
    case KEY_BASE_OPTION:
    case KEY_DIFF_OPTION:
        add_option(arguments, (enum side)(key - KEY_BASE_OPTION), argument, state);
        break;
    case 'r':
        add_path(&arguments->references, argument);
        break;
    case KEY_ALL_METHODS:
        arguments->all_methods = true;
        break;
    case KEY_NO_SAMPLE:
        arguments->no_samples = true;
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
            arguments->command = cli_take_command(state);
        else if (state->arg_num < SIDE_COUNT)
            arguments->sides[state->arg_num].operand = argument;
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
        if (arguments->sides[side].operand != NULL && is_recorded_here(&arguments->sides[side]))
            add_path(&arguments->symbols, arguments->sides[side].operand);
    }
    for (char **word = arguments->command; word != NULL && *word != NULL; word++) {
        if (file_is_assembly(*word))
            add_path(&arguments->symbols, *word);
    }
    return cli_open_symbols(&arguments->symbols);
}

static void begin_setup(struct diff_setup *setup, const struct diff_arguments *arguments)
{
    setup->pairs_recordings = setup->align_loops = true;
    setup->shard = setup->shard_count = 1;
    setup->fingerprint = must_duplicate("");
    struct buffer command = {0};
    for (char **word = arguments->command; word != NULL && *word != NULL; word++)
        buffer_printf(&command, "%s%s", command.size > 0 ? " " : "", *word);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *operand = arguments->sides[side].operand;
        setup->sides[side].subject = safe_copy(operand != NULL ? operand : buffer_text(&command));
        text_list_add_safe(&setup->inputs, setup->sides[side].subject);
    }
    buffer_free(&command);
}

static bool open_side(struct diff_arguments *arguments, enum side side, struct inputs *inputs, struct error *error)
{
    struct diff_side *own = &arguments->sides[side];
    if (is_recorded_here(own))
        return diff_record(arguments, side, inputs, error);
    struct pool_options options = {.inputs = *inputs};
    bool added = inputs_add(&options.inputs, own->operand, error);
    *inputs = options.inputs;
    return added && (inputs_can_be_read_twice(&options.inputs) ||
                     error_set(error, "%s is a pipe, and diff must read it more than once", own->operand));
}

static bool spares_operands(const struct diff_arguments *arguments, const char *path, struct error *error)
{
    struct stat output, input;
    for (enum side side = 0; side < SIDE_COUNT && path != NULL && stat(path, &output) == 0; side++) {
        const char *operand = arguments->sides[side].operand;
        if (operand != NULL && stat(operand, &input) == 0 && file_is_same(&output, &input))
            return error_set(error, "%s is an input, and would be overwritten", path);
    }
    return true;
}

static bool prepare(struct diff_arguments *arguments, struct pipeline *pipeline, struct error *error)
{
    struct report_files *files = &arguments->files;
    bool ready =
        spares_operands(arguments, files->json_path, error) && spares_operands(arguments, files->details_path, error);
    for (enum side side = 0; ready && side < SIDE_COUNT; side++) {
        struct diff_side *own = &arguments->sides[side];
        if (arguments->keeps_recordings && is_recorded_here(own))
            own->recording = must_format("%s/%s.mch", files->folder, side_name(side));
        ready = spares_operands(arguments, own->recording, error) &&
                (own->version == NULL || runtime_prepare(&own->runtime, own->version, cli_message, error));
    }
    ready = ready && report_files_open(files, error);
    for (enum side side = 0; ready && side < SIDE_COUNT; side++)
        ready = open_side(arguments, side, &pipeline->sources[side].inputs, error);
    return ready;
}

static void add_replay_command(struct diff_arguments *arguments, enum side side)
{
    const struct diff_side *own = &arguments->sides[side];
    struct select_options select = {.pool = arguments->limits};
    struct buffer command = {0};
    add_path(&select.paths, own->recording != NULL ? own->recording : own->operand);
    if (own->recording != NULL || !is_recorded_here(own))
        cli_replay_command(&command, &select, &(struct chosen_jit){0}, &(struct jit_settings){0});
    arguments->setup->sides[side].replay_command = safe_copy(buffer_text(&command));
    buffer_free(&command);
    buffer_free(&select.paths);
}

static int compare(struct diff_arguments *arguments, struct pipeline *pipeline)
{
    struct error error;
    if (!prepare(arguments, pipeline, &error))
        return cli_fail("%s", error.text);
    struct chosen_jit jits[SIDE_COUNT] = {0};
    enum pool_ending ending = recordings_compare(pipeline, jits, &arguments->limits.selection.filter, &error);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        add_replay_command(arguments, side);
        chosen_jit_free(&jits[side]);
    }
    if (ending == POOL_FINISHED)
        return cli_report(&arguments->files, pipeline->result) ? diff_result_status(pipeline->result) : EXIT_ERROR;
    for (size_t i = 0; i < arguments->setup->alerts.count; i++)
        cli_message("%s", arguments->setup->alerts.items[i]);
    cli_message("%s", error.text);
    return (int)ending;
}

int diff_main(int argc, char **argv)
{
    struct diff_result result = {0};
    struct diff_arguments arguments = {
        .limits = {.workers = pool_default_workers(), .timeout_seconds = DEFAULT_TIMEOUT_SECONDS},
        .setup = &result.setup,
    };
    cli_parse(&parser, argc, argv, ARGP_IN_ORDER, &arguments);
    add_path(&arguments.references, NULL);
    begin_setup(&result.setup, &arguments);
    struct pipeline pipeline = {
        .result = &result,
        .limits = &arguments.limits,
        .symbols = open_symbols(&arguments),
        .makes_listings = arguments.files.folder != NULL || arguments.files.json_path != NULL,
        .notify = cli_message,
    };
    int status = compare(&arguments, &pipeline);

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        inputs_free(&pipeline.sources[side].inputs);
        text_list_free(&arguments.sides[side].variables);
        runtime_free(&arguments.sides[side].runtime);
        free(arguments.sides[side].recording);
    }
    symbols_close(pipeline.symbols);
    pipeline_free(&pipeline);
    diff_result_free(&result);
    report_files_close(&arguments.files);
    selection_free(&arguments.limits.selection);
    buffer_free(&arguments.references);
    buffer_free(&arguments.symbols);
    command_die_alike(&(struct command_run){.signal = arguments.interrupt});
    return status;
}
