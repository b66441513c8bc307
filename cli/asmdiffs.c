// jitrr asmdiffs
#include <stdlib.h>

#include "cli/command.h"
#include "cli/options.h"
#include "cli/report.h"
#include "replay/compare/run.h"
#include "shared/support/memory.h"

enum {
    KEY_BASE = 0x100,
    KEY_DIFF,
    KEY_JIT,
    KEY_BASE_OPTION,
    KEY_DIFF_OPTION,
    KEY_JIT_OPTION,
    KEY_ALIGN_LOOPS,
    KEY_LISTINGS,
    KEY_FAIL_ON,
};

enum {
    DEFAULT_LISTING_LIMIT = 20
};

struct arguments {
    struct select_options select;
    struct report_files files;
    const char *jit_names[SIDE_COUNT];
    const char *common_jit_name;
    struct jit_settings common_settings;
    struct jit_settings settings[SIDE_COUNT];
    bool align_loops;
    uint32_t listing_limit;
    double fail_on;
};

static const struct argp_option options[] = {
    {"base", KEY_BASE, "JIT", 0, "The JIT before the change: a library, its folder, or a version such as 10.0.0", 0},
    {"base_jit_path", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"diff", KEY_DIFF, "JIT", 0, "The JIT after the change (default of both: the build that made the recording)", 0},
    {"diff_jit_path", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"jit", KEY_JIT, "JIT", 0, "The JIT of each side that names none", 0},
    {"jit_path", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"base-option", KEY_BASE_OPTION, "K=V", 0, "A JIT option for the base; integers are hexadecimal", 0},
    {"base_jit_option", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"diff-option", KEY_DIFF_OPTION, "K=V", 0, "A JIT option for the diff", 0},
    {"diff_jit_option", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"jit-option", KEY_JIT_OPTION, "K=V", 0, "A JIT option for both; the two above beat it", 0},
    {"jitoption", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"align-loops", KEY_ALIGN_LOOPS, NULL, 0, "Leave loop alignment on, whose padding hides small changes in size", 0},
    {"alignloops", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"listings", KEY_LISTINGS, "N", 0,
     "List the top N (default: 20), or 'all', of each kind: hottest, best and worst in bytes and in percent, "
     "same size, smallest",
     0},
    {"fail-on", KEY_FAIL_ON, "PERCENT", 0, "Exit with 2 only when a method grew by more than PERCENT", 0},
    {0},
};

static uint32_t parse_listing_limit(const char *argument, struct argp_state *state)
{
    if (strcmp(argument, "all") == 0)
        return UINT32_MAX;
    char *end;
    long long limit = strtoll(argument, &end, 10);
    if (end == argument || *end != '\0' || limit < 0 || limit > UINT32_MAX)
        argp_error(state, "--listings takes a number or 'all', not '%s'", argument);
    return (uint32_t)limit;
}

static double parse_percent(const char *argument, struct argp_state *state)
{
    char *end;
    double percent = strtod(argument, &end);
    if (end == argument || (*end != '\0' && strcmp(end, "%") != 0) || !(percent >= 0 && percent < 1e12))
        argp_error(state, "--fail-on takes a percentage of 0 or more, not '%s'", argument);
    return percent;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->select;
        state->child_inputs[1] = &arguments->files;
        return 0;
    case KEY_BASE:
    case KEY_DIFF:
        arguments->jit_names[key == KEY_BASE ? SIDE_BASE : SIDE_DIFF] = argument;
        return 0;
    case KEY_JIT:
        arguments->common_jit_name = argument;
        return 0;
    case KEY_BASE_OPTION:
    case KEY_DIFF_OPTION:
        cli_add_jit_option(state, &arguments->settings[key == KEY_BASE_OPTION ? SIDE_BASE : SIDE_DIFF], argument);
        return 0;
    case KEY_JIT_OPTION:
        cli_add_jit_option(state, &arguments->common_settings, argument);
        return 0;
    case KEY_ALIGN_LOOPS:
        arguments->align_loops = true;
        return 0;
    case KEY_LISTINGS:
        arguments->listing_limit = parse_listing_limit(argument, state);
        return 0;
    case KEY_FAIL_ON:
        arguments->fail_on = parse_percent(argument, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "INPUT...",
    .doc = "Compile each context with two JIT builds, or with one under two sets of options, and compare the code.\v"
           "Examples:\n"
           "  jitrr asmdiffs --base 10.0.0 -o report app.mch\n"
           "  jitrr asmdiffs --diff-option JitEnablePhysicalPromotion=0 -o report app.mch\n\n"
           "superpmi.py's -base_jit_path, -diff_jit_path, -jit_path, -base_jit_option, -diff_jit_option and "
           "-jitoption work too.\n\n"
           "Exit status: 0 no difference, 1 a compile failed, 2 differences, 3 missing answers, "
           "254 a JIT would not load, 255 any other error.",
    .children = (const struct argp_child[]){{&select_parser, 0, "Which contexts, and how:", 1},
                                            {&report_files_parser, 0, "Reports:", 2},
                                            {0}},
};

static void add_options(struct jit_settings *settings, const struct jit_settings *more)
{
    for (size_t i = 0; i < more->option_count; i++) {
        char *option = must_format("%s=%s", more->options[i].name, more->options[i].value);
        jit_settings_add(settings, option, true);
        free(option);
    }
}

static struct diff_request request_for(const struct arguments *arguments)
{
    struct diff_request request = {
        .pool = &arguments->select.pool,
        .makes_listings = arguments->files.folder != NULL || arguments->files.json_path != NULL,
        .notify = cli_message,
    };
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *name = arguments->jit_names[side];
        request.jits[side].name = name != NULL ? name : arguments->common_jit_name;
        if (!arguments->align_loops)
            jit_settings_add(&request.settings[side], ALIGN_LOOPS_OPTION "=0", true);
        add_options(&request.settings[side], &arguments->common_settings);
        add_options(&request.settings[side], &arguments->settings[side]);
    }
    return request;
}

static bool begin_setup(struct diff_setup *setup, const struct arguments *arguments, struct error *error)
{
    const struct pool_options *pool = &arguments->select.pool;
    char fingerprint[IDENTITY_TEXT_SIZE];
    if (!selection_fingerprint(&pool->selection, &pool->inputs, fingerprint, error))
        return false;
    bool sharded = pool->selection.shard_count > 0;
    *setup = (struct diff_setup){
        .fingerprint = must_duplicate(fingerprint),
        .shard = sharded ? pool->selection.shard : 1,
        .shard_count = sharded ? pool->selection.shard_count : 1,
        .align_loops = arguments->align_loops,
        .listing_limit = arguments->listing_limit,
        .fail_on = arguments->fail_on,
    };
    const struct buffer *paths = &arguments->select.paths;
    for (size_t i = 0; i < paths->size / sizeof(char *); i++)
        text_list_add(&setup->inputs, ((char *const *)paths->bytes)[i]);
    return true;
}

static void complete_setup(struct diff_setup *setup, const struct arguments *arguments,
                           const struct diff_request *request)
{
    diff_describe(setup, request);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct buffer command = {0};
        cli_replay_command(&command, &arguments->select, &request->jits[side], &request->settings[side]);
        setup->sides[side].replay_command = safe_copy(buffer_text(&command));
        buffer_free(&command);
    }
}

static int compare(struct arguments *arguments, struct diff_request *request, struct diff_result *result)
{
    struct error error;
    const struct pool_options *pool = &arguments->select.pool;
    struct report_files *files = &arguments->files;
    if (!pool_spares_inputs(pool, files->json_path, &error) || !pool_spares_inputs(pool, files->details_path, &error) ||
        !begin_setup(&result->setup, arguments, &error) || !report_files_open(files, &error))
        return cli_fail("%s", error.text);
    enum pool_ending ending = diff_run(request, result, &error);
    if (ending != POOL_FINISHED) {
        cli_message("%s", error.text);
        return (int)ending;
    }
    complete_setup(&result->setup, arguments, request);
    return cli_report(files, result) ? diff_result_status(result) : EXIT_ERROR;
}

int asmdiffs_main(int argc, char **argv)
{
    struct arguments arguments = {.listing_limit = DEFAULT_LISTING_LIMIT, .fail_on = -1};
    cli_parse(&parser, argc, argv, 0, &arguments);
    struct diff_request request = request_for(&arguments);
    struct diff_result result = {0};
    int status = compare(&arguments, &request, &result);

    diff_result_free(&result);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(request.jits[side].path);
        jit_settings_free(&request.settings[side]);
        jit_settings_free(&arguments.settings[side]);
    }
    jit_settings_free(&arguments.common_settings);
    report_files_close(&arguments.files);
    select_options_free(&arguments.select);
    return status;
}
