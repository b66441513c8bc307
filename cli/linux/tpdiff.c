// jitrr tpdiff
#include "cli/command.h"
#include "cli/options/comparing.h"
#include "replay/cost/throughput.h"

enum {
    KEY_COUNTER = 0x100,
    KEY_COUNT_IN,
};

struct tpdiff {
    struct throughput run;
    struct comparing given;
    const char *count_in; // set in the copy of this command that runs under valgrind
};

static const struct argp_option options[] = {
    {"counter", KEY_COUNTER, "NAME", 0, "hardware or valgrind (default: the first that works), or page-faults", 0},
    {COUNT_IN_OPTION, KEY_COUNT_IN, "DIR", OPTION_HIDDEN, NULL, 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct tpdiff *tpdiff = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &tpdiff->given;
        state->child_inputs[1] = &tpdiff->given.files;
        return 0;
    case KEY_COUNTER:
        tpdiff->run.counter = text_index(argument, counter_names, COUNTER_COUNT);
        if (tpdiff->run.counter == COUNTER_COUNT)
            argp_error(state, "--counter takes hardware, valgrind or page-faults, not '%s'", argument);
        return 0;
    case KEY_COUNT_IN:
        tpdiff->count_in = argument;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "INPUT...",
    .doc = "Count the instructions that two JIT builds, or one under two sets of options, spend on compiling.\v"
           "Examples:\n"
           "  jitrr tpdiff --base before/ --diff after/ -o report app.mch\n"
           "  jitrr tpdiff --diff-option 'JitOptRepeat=*' -c 1-200 app.mch\n\n"
           "Exit status: 0 all were counted, 1 a compile failed, 3 missing answers, 254 a JIT would not load, 255 any "
           "other error.",
    .children =
        (const struct argp_child[]){{&jit_sides_parser, 0, NULL, 0}, {&report_files_parser, 0, "Reports:", 2}, {0}},
};

static int compare(struct throughput *run, struct comparing *given)
{
    struct setup *setup = &given->result.setup;
    const struct pool_options *pool = &given->select.pool;
    struct error error;
    if (!inputs_can_be_read_twice(&pool->inputs))
        return cli_fail("tpdiff reads its input twice, so it needs a file and not a pipe");
    if (!counter_settle(&run->counter, &error) || !report_files_open(&given->files, &pool->inputs, &error) ||
        !setup_note_selection(setup, &pool->inputs, &pool->selection, &error))
        return cli_fail("%s", error.text);
    enum pool_ending ending = throughput_run(run, &error);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        cli_note_side(setup, side, &given->select, &given->jits[side], &given->settings[side]);
    setup_tell_builds_apart(setup, given->jits);
    return cli_conclude(ending, &error, &given->files, &given->result);
}

int tpdiff_main(int argc, char **argv)
{
    struct tpdiff tpdiff = {.run.counter = COUNTER_COUNT, .given.result.setup = setup_of(RUN_TPDIFF)};
    struct comparing *given = &tpdiff.given;
    given->result.setup.align_loops = true;
    // Parsing reorders the arguments.
    for (int i = 1; i < argc; i++)
        text_list_add(&tpdiff.run.arguments, argv[i]);
    cli_parse(&parser, argc, argv, 0, &tpdiff);
    tpdiff.run.gathering = (struct gathering){
        {given->jits, SIDE_COUNT, {given->settings[SIDE_BASE], given->settings[SIDE_DIFF]}, .cache = &given->cache},
        .pool = &given->select.pool,
        .result = &given->result,
        .notify = cli_message};
    struct error error;
    int status = 0;
    if (tpdiff.count_in == NULL)
        status = compare(&tpdiff.run, given);
    else if (throughput_count_for_parent(&tpdiff.run, tpdiff.count_in, &error) != POOL_FINISHED)
        status = cli_fail("%s", error.text);
    text_list_free(&tpdiff.run.arguments);
    comparing_free(given);
    return status;
}
