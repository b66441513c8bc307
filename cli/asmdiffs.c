// jitrr asmdiffs
#include "replay/compare/jits/asmdiffs.h"
#include "cli/command.h"
#include "cli/options/comparing.h"
#include "cli/options/options.h"
#include "cli/options/replay_cache.h"
#include "cli/options/reporting.h"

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
    struct text_list symbols;
    struct setup *setup;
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

int asmdiffs_main(int argc, char **argv)
{
    struct result result = {.setup = setup_of(RUN_ASMDIFFS)};
    struct setup *setup = &result.setup;
    struct arguments arguments = {.setup = setup};
    cli_parse(&parser, argc, argv, 0, &arguments);
    const struct pool_options *pool = &arguments.select.pool;
    struct report_files *files = &arguments.files;
    struct chosen_jit jits[SIDE_COUNT] = {0};
    struct jit_settings settings[SIDE_COUNT] = {{.reports_metrics = true}, {.reports_metrics = true}};
    for (enum side side = 0; side < SIDE_COUNT && !setup->align_loops; side++)
        jit_settings_add(&settings[side], ALIGN_LOOPS_OPTION "=0", true);
    jit_sides_apply(&arguments.sides, jits, settings);
    LIST_EACH (path, arguments.select.paths)
        text_list_add_safe(&setup->inputs, *path);
    struct pipeline pipeline = {
        .result = &result,
        .limits = pool,
        .symbols = cli_open_symbols(&arguments.symbols),
        .makes_listings = (files->folder != NULL || files->json_path != NULL) && setup->listing_limit > 0,
        .notify = cli_message,
    };
    struct error error;
    enum pool_ending ending = POOL_FAILED;
    if (setup_note_selection(setup, &pool->inputs, &pool->selection, &error) &&
        report_files_open(files, &pool->inputs, &error))
        ending = asmdiffs_run(&pipeline, jits, settings, &arguments.cache, &error);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        cli_note_commands(setup, side, &arguments.select, &jits[side], &settings[side]);
        chosen_jit_free(&jits[side]);
        jit_settings_free(&settings[side]);
    }
    int status = cli_conclude(ending, &error, files, &result);

    result_free(&result);
    symbols_close(pipeline.symbols);
    pipeline_free(&pipeline);
    text_list_free(&arguments.symbols);
    jit_sides_free(&arguments.sides);
    report_files_close(files);
    select_options_free(&arguments.select);
    return status;
}
