// jitrr asmdiffs
#include "replay/compare/jits/asmdiffs.h"
#include "cli/command.h"
#include "cli/options/comparing.h"

enum {
    KEY_ALIGN_LOOPS = 0x100,
    KEY_METRICS,
    KEY_NO_SITES,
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
    struct setup *setup = &((struct comparing *)state->input)->result.setup;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = state->child_inputs[1] = state->input;
        return 0;
    case ARGP_KEY_END:
        if (setup->skips_sites && setup->fail_on_new != 0)
            argp_error(state, "--fail-on-new needs the sites that --no-sites leaves out");
        return 0;
    case KEY_NO_SITES:
        setup->skips_sites = true;
        return 0;
    case KEY_ALIGN_LOOPS:
        setup->align_loops = true;
        return 0;
    case KEY_METRICS:
        for (char *name, *rest = argument; (name = strtok_r(rest, ", ", &rest)) != NULL;)
            text_list_add_safe(&setup->metrics, name);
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
                                            {&verdict_parser, 0, "The verdict and the reports:", 2},
                                            {0}},
};

int asmdiffs_main(int argc, char **argv)
{
    struct comparing run = {.result.setup = setup_of(RUN_ASMDIFFS),
                            .settings = {{.reports_metrics = true}, {.reports_metrics = true}}};
    struct setup *setup = &run.result.setup;
    const struct pool_options *pool = &run.select.pool;
    cli_parse(&parser, argc, argv, 0, &run);
    LIST_EACH (path, run.select.paths)
        text_list_add_safe(&setup->inputs, *path);
    struct pipeline pipeline = comparing_pipeline(&run);
    struct error error;
    enum pool_ending ending = POOL_FAILED;
    if (setup_note_selection(setup, &pool->inputs, &pool->selection, &error) &&
        report_files_open(&run.files, &pool->inputs, &error))
        ending = asmdiffs_run(&pipeline, run.jits, run.settings, &run.cache, &error);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        cli_note_commands(setup, side, &run.select, &run.jits[side], &run.settings[side]);
    int status = cli_conclude(ending, &error, &run.files, &run.result);
    pipeline_free(&pipeline);
    comparing_free(&run);
    return status;
}
