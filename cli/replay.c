#include <inttypes.h>

#include "cli/command.h"
#include "cli/options/options.h"
#include "cli/replay_summary.h"
#include "report/details_file.h"
#include "report/replay/replay_totals.h"
#include "report/report.h"

enum {
    KEY_VERIFY = 0x100,
    KEY_JSON,
    KEY_DETAILS,
    KEY_COSTLIEST,
};

struct replay {
    struct replayer replayer;
    struct replay_options options;
    struct report_files files;
    struct details_file details;
    long costliest;
    FILE *printed;
    struct replay_totals totals;
    struct string_table left_out;
    bool stopped;
    struct error error;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct replay *replay = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &replay->options;
    else if (key == KEY_VERIFY)
        replay->replayer.verifies = true;
    else if (key == KEY_JSON)
        replay->files.json_path = argument;
    else if (key == KEY_DETAILS)
        replay->files.details_path = argument;
    else if (key == KEY_COSTLIEST)
        replay->costliest = cli_number(state, "--costliest", argument, 1, 10000);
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

// A stripped collection is refused at once, not after a long run.
static bool can_verify(struct replay *replay, const struct comparison *comparison)
{
    const struct side_outcome *stored = &comparison->sides[SIDE_DIFF];
    if (stored->status != STATUS_FAILED || replay->totals.ok > 0)
        return true;
    return error_set(&replay->error, "cannot verify context %" PRIu64 ": %s", comparison->context, stored->message);
}

static bool receive(void *state, const struct work_result *work)
{
    struct replay *replay = state;
    if (work->status == WORK_DAMAGED) {
        cli_message("%s", work->cause);
        replay_totals_add_damage(&replay->totals, work);
        return true;
    }
    struct replayed replayed = replayer_read(work);
    jit_output_write(replay->printed, replayed.printed[SIDE_BASE]);
    replay->stopped = !can_verify(replay, &replayed.comparison) ||
                      !details_file_add(&replay->details, &replayed.comparison, &replay->error);
    replay_totals_add(&replay->totals, work, &replayed, &replay->options.jit);
    return !replay->stopped;
}

static bool open_outputs(struct replay *replay)
{
    const struct pool_options *pool = &replay->options.select.pool;
    struct error *error = &replay->error;
    return inputs_spare(&pool->inputs, replay->files.json_path, error) &&
           inputs_spare(&pool->inputs, replay->files.details_path, error) &&
           (replay->files.json_path == NULL ||
            (replay->files.json = output_open(replay->files.json_path, error)) != NULL) &&
           details_file_open(&replay->details, replay->files.details_path, DETAILS_OF_REPLAY, error) &&
           (replay->printed = jit_output_open(&replay->options.settings, error)) != NULL;
}

static int run(struct replay *replay)
{
    struct replay_options *given = &replay->options;
    replay->replayer.jits = &given->jit;
    replay->replayer.jit_count = 1;
    replay->replayer.settings[SIDE_BASE] = given->settings;
    replay->replayer.settings[SIDE_BASE].print_directly = given->select.pool.workers == 0;
    replay->replayer.settings[SIDE_BASE].reports_metrics =
        replay->files.json != NULL || replay->files.details_path != NULL;
    replay->replayer.measures = replay->costliest > 0 || replay->files.details_path != NULL;
    replay->totals.costliest_limit = (size_t)replay->costliest;
    struct pool_job job = {
        .activity = jit_settings_make_output(&given->settings) ? NULL : "Replaying",
        .reads_results = replay->replayer.verifies,
        .notify = cli_message,
        .jits = &given->jit,
        .jit_count = 1,
        .left_out = &replay->left_out,
        .state = replay,
        .run = replayer_run,
        .receive = receive,
    };
    struct error error;
    enum pool_ending ending = pool_run(&given->select.pool, &job, &error);
    if (replay->stopped)
        return EXIT_ERROR;
    replay->error = error;
    return (int)ending;
}

static json_t *describe_setup(const struct replay *replay)
{
    const struct replay_options *given = &replay->options;
    json_t *result = cli_describe_replay(given, replay->replayer.verifies ? " --verify" : "");
    json_object_update_new(result, cli_describe_run("replay", &given->select.pool, replay->files.json != NULL));
    json_object_update_new(json_object_get(result, "run"),
                           json_pack("{ss so sb so*}", "jit", given->jit.build.build_id, "options",
                                     cli_describe_options(&given->settings), "verify", replay->replayer.verifies,
                                     "costliest", replay->costliest > 0 ? json_integer(replay->costliest) : NULL));
    replay_totals_add_left_out(&replay->left_out, result);
    return result;
}

static int conclude(struct replay *replay, const json_t *result)
{
    cli_warn_of_jit_options(&replay->options.jit, &replay->options.settings);
    bool is_quiet = report_files_take_stdout(&replay->files);
    int status = is_quiet ? replay_result_status(result) : replay_print_result(result);
    fflush(stdout);
    struct output *json = replay->files.json;
    replay->files.json = NULL;
    if ((json != NULL && !cli_commit_json(json, result, &replay->error)) ||
        !details_file_commit(&replay->details, &replay->error))
        return cli_fail("%s", replay->error.text);
    return status;
}

int replay_main(int argc, char **argv)
{
    static struct replay replay;
    cli_parse(&parser, argc, argv, 0, &replay);
    replay.totals = replay_totals_create(replay.replayer.verifies);
    int status = open_outputs(&replay) ? run(&replay) : EXIT_ERROR;
    json_t *result = status == 0 ? describe_setup(&replay) : json_object();
    replay_totals_finish(&replay.totals, result);
    if (status == 0)
        status = conclude(&replay, result);
    else
        cli_message("%s", replay.error.text);
    if (!jit_output_close(replay.printed, &replay.error))
        status = cli_fail("%s", replay.error.text);

    json_decref(result);
    string_table_free(&replay.left_out);
    report_files_close(&replay.files);
    details_file_close(&replay.details);
    replayer_free(&replay.replayer);
    replay_options_free(&replay.options);
    return status;
}
