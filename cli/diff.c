// jitrr diff
#include <errno.h>

#include "cli/command.h"
#include "cli/options/comparing.h"
#include "cli/options/record_options.h"
#include "cli/options/targets.h"
#include "diff/sides.h"
#include "record/launch/compile/compile.h"
#include "replay/compare/live_options.h"

struct diff_arguments {
    struct diff_job job;
    struct comparing given; // its selection has only workers, a timeout and a filter
    bool keeps_recordings;
};

// Of each two, the base's is first.
enum {
    KEY_BASE_RUNTIME = 0x100,
    KEY_DIFF_RUNTIME,
    KEY_BASE_OPTION,
    KEY_DIFF_OPTION,
    KEY_AGAINST,
    KEY_ALL_METHODS,
    KEY_NO_SAMPLE,
    KEY_KEEP,
    KEY_NO_SHORTCUTS,
};

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "When diff does the recording:", 1},
    {"against", KEY_AGAINST, "REVISION", 0,
     "Compare PROJECT with what it was at the merge base of REVISION and HEAD. Both are built in a temporary folder",
     0},
    {"base-runtime", KEY_BASE_RUNTIME, "VERSION", 0, "The base's .NET, in place of --runtime", 0},
    {"diff-runtime", KEY_DIFF_RUNTIME, "VERSION", 0, "The diff's .NET, likewise", 0},
    {"base-option", KEY_BASE_OPTION, "K=V", 0, "Set DOTNET_K=V for the base; integers are hexadecimal", 0},
    {"diff-option", KEY_DIFF_OPTION, "K=V", 0, "Set DOTNET_K=V for the diff", 0},
    {"all-methods", KEY_ALL_METHODS, NULL, 0, "Run the command with every method fully optimised, and no profile", 0},
    {"no-sample", KEY_NO_SAMPLE, NULL, 0, "Do not sample the command to find its hot methods", 0},
    {"keep-recordings", KEY_KEEP, NULL, 0, "Leave base.mch and diff.mch in the folder of -o", 0},
    {"no-shortcuts", KEY_NO_SHORTCUTS, NULL, 0,
     "Use no cache, and replay every method, even where both sides are plainly equal. The result is the same", 0},
    {0},
};

static void add_option(struct diff_arguments *arguments, enum side side, const char *argument, struct argp_state *state)
{
    const char *option = option_bare_name(argument);
    if (option[0] == '=' || strchr(option, '=') == NULL)
        argp_error(state, "an option is NAME=VALUE, such as EnableAVX2=0, not '%s'", argument);
    text_list_add_safe(&arguments->given.result.setup.sides[side].options, option);
    text_list_printf(&arguments->job.sides[side].variables, "DOTNET_%s", option);
}

static void check_sides(struct diff_arguments *arguments, struct argp_state *state)
{
    struct diff_side *base = &arguments->job.sides[SIDE_BASE];
    struct diff_side *diff = &arguments->job.sides[SIDE_DIFF];
    if (arguments->job.revision != NULL && (base->operand == NULL || diff->operand != NULL))
        argp_error(state, "--against takes one project or solution, such as src/Lib/Lib.csproj");
    if (base->operand == NULL && arguments->job.command == NULL)
        argp_error(state, "name two recordings or TARGETs, one TARGET, or -- and a command");
    if (base->operand != NULL && arguments->job.command != NULL)
        argp_error(state, "a command runs on both sides, so '%s' has no place", base->operand);
    if (arguments->keeps_recordings && arguments->given.files.folder == NULL)
        argp_error(state, "--keep-recordings needs -o DIR");
    for (struct diff_side *side = base; side <= diff; side++) {
        side->version = side->version != NULL ? side->version : arguments->job.targets.runtime_version;
        side->is_recording =
            side->operand != NULL && arguments->job.revision == NULL && !operand_is_target(side->operand);
        if (side->is_recording && strcmp(side->operand, "-") != 0 && !path_is_readable(side->operand))
            argp_failure(state, EXIT_ERROR, errno, "cannot open %s", side->operand);
    }
    if (base->operand != NULL && diff->operand == NULL) {
        if (base->is_recording)
            argp_error(state,
                       "%s is no assembly, project or package: name a second recording, or put -- before a command",
                       base->operand);
        if (arguments->job.revision == NULL && base->version == diff->version &&
            base->variables.count + diff->variables.count == 0)
            argp_error(state, "the sides are the same: name a second TARGET, a revision with --against, or a runtime "
                              "or an option for one side");
        diff->operand = base->operand;
    }
    for (const struct diff_side *side = base; side <= diff; side++) {
        if (side->is_recording && (side->version != NULL || side->variables.count > 0))
            argp_error(
                state,
                "%s is a recording, so its runtime and options are settled; 'jitrr asmdiffs' replays it otherwise",
                side->operand);
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct diff_arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->given.select.pool;
        state->child_inputs[1] = &arguments->given.select.pool.selection.filter;
        state->child_inputs[2] = &arguments->given;
        state->child_inputs[3] = &arguments->job.targets;
        break;
    case KEY_BASE_RUNTIME:
    case KEY_DIFF_RUNTIME:
        arguments->job.sides[key - KEY_BASE_RUNTIME].version = cli_runtime_version(state, argument);
        break;
    case KEY_AGAINST:
        arguments->job.revision = argument;
        break;
    case KEY_BASE_OPTION:
    case KEY_DIFF_OPTION:
        add_option(arguments, (enum side)(key - KEY_BASE_OPTION), argument, state);
        break;
    case KEY_ALL_METHODS:
        arguments->job.all_methods = true;
        break;
    case KEY_NO_SAMPLE:
        arguments->job.no_samples = true;
        break;
    case KEY_NO_SHORTCUTS:
        arguments->job.takes_no_shortcuts = true;
        break;
    case KEY_KEEP:
        arguments->keeps_recordings = true;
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
    .args_doc = "BASE DIFF\n--against REVISION PROJECT\nTARGET\n-- COMMAND...",
    .doc = "Compare the code that the JIT makes of two builds, on two runtimes, or under two sets of options. BASE and "
           "DIFF are each a recording or a TARGET. " TARGET_HELP "\v"
           "Examples:\n"
           "  jitrr diff --against origin/main src/Lib/Lib.csproj --fail-on-new allocation\n"
           "  jitrr diff Newtonsoft.Json@13.0.3 Newtonsoft.Json@13.0.4\n"
           "  jitrr diff main/Lib.dll pr/Lib.dll --fail-on-new allocation,range_check\n"
           "  jitrr diff --base-runtime 8 --diff-runtime 10 -o report -- dotnet app.dll\n"
           "  jitrr diff --diff-option EnableAVX2=0 Lib.dll\n"
           "  jitrr diff monday.mch friday.mch\n\n"
           "Exit status: 0 no difference, 1 a compile or the command failed, 2 differences, 3 missing answers, "
           "254 a JIT would not load, 255 nothing to compare, or any other error.",
    .children = (const struct argp_child[]){{&workers_parser, 0, NULL, 0},
                                            {&filter_parser, 0, "Which methods:", 2},
                                            {&verdict_parser, 0, "The verdict and the reports:", 3},
                                            {&target_parser, 0, NULL, 1},
                                            {0}},
};

// The TARGETs and the command's assemblies bring their own symbols.
static void add_symbols(struct diff_arguments *arguments)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (path, arguments->job.sides[side].target.symbols)
            text_list_add(&arguments->given.symbols, *path);
    }
    for (char **word = arguments->job.command; word != NULL && *word != NULL; word++) {
        if (file_is_assembly(*word))
            text_list_add(&arguments->given.symbols, *word);
    }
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
        if (arguments->keeps_recordings && !own->is_recording)
            own->kept_path = must_format("%s/%s.mch", arguments->given.files.folder, side_name(side));
        opened = opened && inputs_spare(&operands, own->kept_path, error);
    }
    opened = opened && report_files_open(&arguments->given.files, &operands, error);
    LIST_FREE(operands);
    return opened;
}

static void note_commands(struct diff_arguments *arguments, enum side side)
{
    const struct diff_side *own = &arguments->job.sides[side];
    char *path = own->is_recording ? (char *)own->operand : own->kept_path;
    struct select_options select = {.pool = arguments->given.select.pool, .paths = {&path, .count = 1}};
    if (path != NULL)
        cli_note_commands(&arguments->given.result.setup, side, &select, &(struct chosen_jit){0},
                          &(struct jit_settings){0});
}

int diff_main(int argc, char **argv)
{
    struct diff_arguments arguments = {.job.warn = cli_warn, .given.result.setup = setup_of(RUN_DIFF)};
    struct diff_job *job = &arguments.job;
    struct comparing *given = &arguments.given;
    given->result.setup.align_loops = true;
    cli_parse(&parser, argc, argv, ARGP_IN_ORDER, &arguments);
    struct error error;
    bool is_ready = diff_job_prepare(job, &error);
    if (is_ready) {
        add_symbols(&arguments);
        job->pipeline = comparing_pipeline(given);
    }
    enum pool_ending ending =
        is_ready && open_outputs(&arguments, &error) ? diff_job_run(job, given->jits, &error) : POOL_FAILED;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        note_commands(&arguments, side);
    int status = cli_conclude(ending, &error, &given->files, &given->result);
    diff_job_free(job);
    comparing_free(given);
    interrupt_die_of(job->interrupt);
    return status;
}
