// jitrr asmdiffs
#include "replay/compare/jits/asmdiffs.h"
#include "cli/command.h"
#include "cli/options/comparing.h"
#include "cli/options/options.h"
#include "cli/options/replay_cache.h"
#include "cli/report.h"
#include "shared/support/memory.h"
#include "shared/symbols/symbols.h"

enum {
    KEY_ALIGN_LOOPS = 0x100,
    KEY_METRICS,
    KEY_NO_SITES,
};

struct arguments {
    struct jit_sides sides;
    struct select_options select;
    struct report_files files;
    struct cache cache;
    struct buffer symbols;
    struct diff_setup *setup;
};

static const struct argp_option options[] = {
    {"align-loops", KEY_ALIGN_LOOPS, NULL, 0, "Leave loop alignment on, whose padding hides small changes in size", 0},
    {"alignloops", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"no-sites", KEY_NO_SITES, NULL, 0, "Do not compile the differences again to find what is new and gone", 0},
    {"metrics", KEY_METRICS, "NAME,...", 0, "Total these metrics of the JITs (default: all that changed)", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->sides;
        state->child_inputs[1] = &arguments->select;
        state->child_inputs[2] = &arguments->cache;
        state->child_inputs[3] = arguments->setup;
        state->child_inputs[4] = &arguments->files;
        state->child_inputs[5] = &arguments->symbols;
        return 0;
    case ARGP_KEY_END:
        if (arguments->setup->skips_sites && arguments->setup->fail_on_new != 0)
            argp_error(state, "--fail-on-new needs the sites that --no-sites leaves out");
        return 0;
    case KEY_NO_SITES:
        arguments->setup->skips_sites = true;
        return 0;
    case KEY_ALIGN_LOOPS:
        arguments->setup->align_loops = true;
        return 0;
    case KEY_METRICS:
        for (char *name, *rest = argument; (name = strtok_r(rest, ", ", &rest)) != NULL;)
            text_list_add_safe(&arguments->setup->metrics, name);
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
    .children = (const struct argp_child[]){{&jit_sides_parser, 0, NULL, 0},
                                            {&select_parser, 0, "Which contexts, and how:", 1},
                                            {&cache_parser, 0, NULL, 1},
                                            {&verdict_parser, 0, "The verdict and the reports:", 2},
                                            {&report_files_parser, 0, NULL, 2},
                                            {&symbols_parser, 0, NULL, 2},
                                            {0}},
};

static struct diff_request request_for(struct arguments *arguments)
{
    struct diff_request request = {
        .pool = &arguments->select.pool,
        .makes_listings = arguments->files.folder != NULL || arguments->files.json_path != NULL,
        .cache = &arguments->cache,
        .symbols = cli_open_symbols(&arguments->symbols),
        .notify = cli_message,
    };
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        request.settings[side].reports_metrics = true;
        if (!arguments->setup->align_loops)
            jit_settings_add(&request.settings[side], ALIGN_LOOPS_OPTION "=0", true);
    }
    jit_sides_apply(&arguments->sides, request.jits, request.settings);
    return request;
}

static bool begin_setup(struct diff_setup *setup, const struct arguments *arguments, struct error *error)
{
    const struct pool_options *pool = &arguments->select.pool;
    char fingerprint[IDENTITY_TEXT_SIZE];
    if (!selection_fingerprint(&pool->selection, &pool->inputs, fingerprint, error))
        return false;
    bool sharded = pool->selection.shard_count > 0;
    setup->fingerprint = must_duplicate(fingerprint);
    setup->shard = sharded ? pool->selection.shard : 1;
    setup->shard_count = sharded ? pool->selection.shard_count : 1;
    const struct buffer *paths = &arguments->select.paths;
    for (size_t i = 0; i < paths->size / sizeof(char *); i++)
        text_list_add_safe(&setup->inputs, ((char *const *)paths->bytes)[i]);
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
    if (!inputs_spare(&pool->inputs, files->json_path, &error) ||
        !inputs_spare(&pool->inputs, files->details_path, &error) || !begin_setup(&result->setup, arguments, &error) ||
        !report_files_open(files, &error) || !cache_open(&arguments->cache, "asmdiffs", &error))
        return cli_fail("%s", error.text);
    enum pool_ending ending = diff_run(request, result, &error);
    cache_close(&arguments->cache, cli_message);
    if (ending != POOL_FINISHED) {
        cli_message("%s", error.text);
        return (int)ending;
    }
    complete_setup(&result->setup, arguments, request);
    return cli_report(files, result) ? diff_result_status(result) : EXIT_ERROR;
}

int asmdiffs_main(int argc, char **argv)
{
    struct diff_result result = {0};
    struct arguments arguments = {.setup = &result.setup};
    cli_parse(&parser, argc, argv, 0, &arguments);
    struct diff_request request = request_for(&arguments);
    int status = compare(&arguments, &request, &result);

    diff_result_free(&result);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        chosen_jit_free(&request.jits[side]);
        jit_settings_free(&request.settings[side]);
    }
    symbols_close(request.symbols);
    buffer_free(&arguments.symbols);
    jit_sides_free(&arguments.sides);
    report_files_close(&arguments.files);
    select_options_free(&arguments.select);
    return status;
}
