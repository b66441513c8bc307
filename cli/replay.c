#include "cli/command.h"
#include "cli/options/options.h"
#include "cli/options/reporting.h"
#include "replay/result/gather.h"

enum {
    KEY_VERIFY = 0x100,
    KEY_JSON,
    KEY_DETAILS,
    KEY_COSTLIEST,
};

struct replay {
    struct replay_options options;
    struct report_files files;
    struct result result;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct replay *replay = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &replay->options;
    else if (key == KEY_VERIFY)
        replay->result.setup.verifies = true;
    else if (key == KEY_JSON)
        replay->files.json_path = argument;
    else if (key == KEY_DETAILS)
        replay->files.details_path = argument;
    else if (key == KEY_COSTLIEST)
        replay->result.setup.costliest_limit = (uint32_t)cli_number(state, "--costliest", argument, 1, 10000);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option options[] = {
    {"verify", KEY_VERIFY, NULL, 0, "Compare each result with the recorded one", 0},
    {"json", KEY_JSON, "FILE", 0, "Write the totals, and every context that was not clean", 0},
    {"details", KEY_DETAILS, "FILE", 0, "Write a CSV row for each context: upstream's columns, CPU time and memory", 0},
    {"costliest", KEY_COSTLIEST, "N", 0, "List the N compiles that take the most CPU time", 0},
    {0},
};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "INPUT...",
    .doc = "Compile recorded methods again, with no runtime.\v"
           "An INPUT is a .mc or .mch file, one gzipped or zipped, a directory of them, or - for a pipe.\n\n"
           "Exit status: 0 clean, 1 a compile failed, crashed or hung, 2 mismatches, 3 missing answers, 254 the JIT "
           "would not load or fits no context, 255 any other error.\n\n"
           "Example:\n"
           "  jitrr replay --verify app.mch\n"
           "  gdb --args jitrr replay -j 0 -c 42 --jit ./libclrjit.so app.mch",
    .children = (const struct argp_child[]){{&replay_parser, 0, NULL, 0}, {0}},
};

static enum pool_ending run(struct replay *replay, struct error *error)
{
    struct replay_options *given = &replay->options;
    const struct pool_options *pool = &given->select.pool;
    struct result *result = &replay->result;
    bool wants_json = replay->files.json_path != NULL;
    bool wants_details = replay->files.details_path != NULL;
    if (!report_files_open(&replay->files, &pool->inputs, error) ||
        (wants_json && !setup_note_selection(&result->setup, &pool->inputs, &pool->selection, error)))
        return POOL_FAILED;
    given->settings.print_directly = pool->workers == 0;
    given->settings.reports_metrics = wants_json || wants_details;
    result->drops_clean_rows = !wants_details;
    struct gathering gathering = {
        .replayer = {&given->jit,
                     1,
                     {given->settings},
                     .verifies = result->setup.verifies,
                     .measures = result->setup.costliest_limit > 0 || wants_details},
        .pool = pool,
        .result = result,
        .activity = "Replaying",
        .notify = cli_message,
        .passes_on_printed = true,
        .take = gather_replay,
    };
    enum pool_ending ending = gather(&gathering, error);
    cli_note_side(&result->setup, SIDE_BASE, &given->select, &given->jit, &given->settings);
    return ending != POOL_FINISHED || result_finish(result, error) ? ending : POOL_FAILED;
}

int replay_main(int argc, char **argv)
{
    struct replay replay = {.result.setup = setup_of(RUN_REPLAY)};
    cli_parse(&parser, argc, argv, 0, &replay);
    struct error error;
    int status = cli_conclude(run(&replay, &error), &error, &replay.files, &replay.result);
    result_free(&replay.result);
    report_files_close(&replay.files);
    replay_options_free(&replay.options);
    return status;
}
