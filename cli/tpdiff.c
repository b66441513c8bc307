// jitrr tpdiff
#include "cli/tpdiff.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/options/comparing.h"
#include "cli/options/replay_cache.h"
#include "cli/replay_summary.h"
#include "cli/report.h"
#include "replay/cost/throughput.h"
#include "shared/support/memory.h"

#define LIST_NAME "contexts.mcl"

enum {
    KEY_COUNTER = 0x100,
    KEY_COUNT_IN,
    VALGRIND_START_SECONDS = 15, // it translates the JIT's code in each worker
};

struct tpdiff {
    struct throughput run;
    struct select_options select;
    struct jit_sides sides;
    struct cache cache;
    struct report_files files;
    struct chosen_jit jits[SIDE_COUNT];
    enum counter counter; // COUNTER_COUNT until it is chosen
    const char *count_in; // set in the copy of this command that runs under valgrind
    char **words;         // that copy's, with the third left for the folder
    struct error error;
};

static const struct argp_option options[] = {
    {"counter", KEY_COUNTER, "NAME", 0, "hardware or valgrind (default: the first that works), or page-faults", 0},
    {"count-in", KEY_COUNT_IN, "DIR", OPTION_HIDDEN, NULL, 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct tpdiff *tpdiff = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &tpdiff->sides;
        state->child_inputs[1] = &tpdiff->select;
        state->child_inputs[2] = &tpdiff->files;
        state->child_inputs[3] = &tpdiff->cache;
        return 0;
    case KEY_COUNTER:
        for (tpdiff->counter = 0; strcmp(argument, counter_names[tpdiff->counter]) != 0;) {
            if (++tpdiff->counter == COUNTER_COUNT)
                argp_error(state, "--counter takes hardware, valgrind or page-faults, not '%s'", argument);
        }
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
           "  jitrr tpdiff --base 10.0.0 -o report app.mch\n"
           "  jitrr tpdiff --diff-option 'JitOptRepeat=*' -c 1-200 app.mch\n\n"
           "Exit status: 0 all were counted, 1 a compile failed, 3 missing answers, 254 a JIT would not load, 255 any "
           "other error.",
    .children = (const struct argp_child[]){{&jit_sides_parser, 0, NULL, 0},
                                            {&select_parser, 0, "Which contexts, and how:", 1},
                                            {&report_files_parser, 0, "Reports:", 2},
                                            {&cache_parser, 0, NULL, 0},
                                            {0}},
};

static bool choose_counter(struct tpdiff *tpdiff)
{
    struct error *error = &tpdiff->error;
    if (tpdiff->counter != COUNTER_COUNT)
        return counter_is_usable(tpdiff->counter, error) ||
               error_prefix(error, "--counter %s", counter_names[tpdiff->counter]);
    struct error hardware;
    struct error valgrind;
    tpdiff->counter = counter_is_usable(COUNTER_HARDWARE, &hardware) ? COUNTER_HARDWARE : COUNTER_VALGRIND;
    return tpdiff->counter == COUNTER_HARDWARE || counter_is_usable(COUNTER_VALGRIND, &valgrind) ||
           error_set(
               error,
               "nothing here can count instructions. Either of these will do:\n  hardware counters: %.400s\n  %.400s",
               hardware.text, valgrind.text);
}

static enum pool_ending count_listed(struct tpdiff *tpdiff, const char *folder, struct buffer *counts)
{
    char *list = must_format("%s/" LIST_NAME, folder);
    counter_choose(tpdiff->counter, folder);
    enum pool_ending ending = throughput_count(&tpdiff->run, tpdiff->counter, list, counts, &tpdiff->error);
    free(list);
    return ending;
}

static enum pool_ending count_under_valgrind(struct tpdiff *tpdiff, char *folder, struct buffer *counts)
{
    const struct throughput *run = &tpdiff->run;
    unsigned workers = run->pool->workers < pool_default_workers() ? run->pool->workers : pool_default_workers();
    uint64_t seconds =
        VALGRIND_START_SECONDS + run->cpu_microseconds * VALGRIND_SLOWDOWN / (workers > 0 ? workers : 1) / 1000000;
    bool is_long = seconds >= 120;
    cli_message("counting %llu contexts under valgrind, which will take about %llu %s%s",
                (unsigned long long)run->compiled, (unsigned long long)(is_long ? seconds / 60 : seconds),
                is_long ? "minutes" : "seconds", is_long ? "; --hot, --method, -c or --shard take fewer" : "");
    tpdiff->words[2] = folder;
    int status = counter_run_valgrind(folder, tpdiff->words, counts);
    if (status == 0)
        return POOL_FINISHED;
    error_set(&tpdiff->error, "the run under valgrind ended with %s %d", WIFSIGNALED(status) ? "signal" : "status",
              WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    return POOL_FAILED;
}

static enum pool_ending count(struct tpdiff *tpdiff, struct buffer *counts)
{
    char *folder = temporary_folder_make(&tpdiff->error);
    if (folder == NULL)
        return POOL_FAILED;
    char *list = must_format("%s/" LIST_NAME, folder);
    enum pool_ending ending = POOL_FAILED;
    if (output_save(list, tpdiff->run.numbers.bytes, tpdiff->run.numbers.size, &tpdiff->error))
        ending = tpdiff->counter == COUNTER_VALGRIND ? count_under_valgrind(tpdiff, folder, counts)
                                                     : count_listed(tpdiff, folder, counts);
    free(list);
    temporary_folder_remove(folder);
    return ending;
}

static json_t *describe_setup(const struct tpdiff *tpdiff)
{
    const char *counter = counter_names[tpdiff->counter];
    json_t *result = cli_describe_run("tpdiff", &tpdiff->select.pool, true);
    json_t *builds = json_array();
    json_t *jit_options = json_array();
    json_object_set_new(result, "counter", json_string(counter));
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct replay_options given = {tpdiff->select, tpdiff->jits[side], tpdiff->run.replayer.settings[side]};
        json_t *described = cli_describe_replay(&given, "");
        json_object_set_new(described, "options", cli_describe_options(&given.settings));
        json_array_append(jit_options, json_object_get(described, "options"));
        json_array_append_new(builds, json_string(given.jit.build.build_id));
        json_object_set_new(result, side_name(side), described);
        cli_warn_of_jit_options(&tpdiff->jits[side], &given.settings);
    }
    json_object_update_new(json_object_get(result, "run"),
                           json_pack("{so so ss}", "jits", builds, "options", jit_options, "counter", counter));
    replay_totals_add_left_out(&tpdiff->run.left_out, result);
    return result;
}

bool tpdiff_report(struct report_files *files, const json_t *result)
{
    FILE *stream = report_files_take_stdout(files) ? stderr : stdout;
    replay_print_problems(stream, result);
    throughput_print(stream, result);
    fflush(stream);
    struct error error;
    bool written = throughput_files_write(files, result, &error);
    // The JSON is last, so that a script can take it as the sign that a shard is complete.
    if (written && files->json != NULL) {
        written = cli_commit_json(files->json, result, &error);
        files->json = NULL;
    }
    if (!written)
        cli_message("%s", error.text);
    else if (files->folder != NULL)
        fprintf(stream, "\nThe reports are in %s.\n", files->folder);
    return written;
}

static bool prepare(struct tpdiff *tpdiff)
{
    const struct pool_options *pool = &tpdiff->select.pool;
    struct error *error = &tpdiff->error;
    return (inputs_can_be_read_twice(&pool->inputs) ||
            error_set(error, "tpdiff reads its input twice, so it needs a file and not a pipe")) &&
           choose_counter(tpdiff) && inputs_spare(&pool->inputs, tpdiff->files.json_path, error) &&
           inputs_spare(&pool->inputs, tpdiff->files.details_path, error) &&
           throughput_files_open(&tpdiff->files, error);
}

static int run(struct tpdiff *tpdiff, struct buffer *counts)
{
    enum pool_ending ending = POOL_FAILED;
    if (tpdiff->count_in != NULL) {
        tpdiff->counter = COUNTER_VALGRIND;
        ending = count_listed(tpdiff, tpdiff->count_in, counts);
        if (ending == POOL_FINISHED)
            return file_write(STDOUT_FILENO, counts->bytes, counts->size) ? 0 : EXIT_ERROR;
    } else if (prepare(tpdiff)) {
        ending = throughput_time(&tpdiff->run, &tpdiff->error);
        if (ending == POOL_FINISHED && tpdiff->run.compiled > 0)
            ending = count(tpdiff, counts);
    }
    if (ending != POOL_FINISHED) {
        cli_message("%s", tpdiff->error.text);
        return (int)ending;
    }
    json_t *result = describe_setup(tpdiff);
    throughput_finish(&tpdiff->run, (struct span){counts->bytes, counts->size}, result);
    int status = tpdiff_report(&tpdiff->files, result) ? replay_result_status(result) : EXIT_ERROR;
    json_decref(result);
    return status;
}

int tpdiff_main(int argc, char **argv)
{
    static struct tpdiff tpdiff = {.counter = COUNTER_COUNT};
    // Parsing reorders the arguments.
    tpdiff.words = (char **)must_allocate((size_t)argc + 3, sizeof *argv);
    tpdiff.words[0] = "tpdiff";
    tpdiff.words[1] = "--count-in";
    memcpy((void *)(tpdiff.words + 3), (void *)(argv + 1), (size_t)(argc - 1) * sizeof *argv);
    cli_parse(&parser, argc, argv, 0, &tpdiff);
    tpdiff.run = (struct throughput){
        .replayer = {.jits = tpdiff.jits, .jit_count = SIDE_COUNT, .cache = &tpdiff.cache},
        .pool = &tpdiff.select.pool,
        .notify = cli_message,
    };
    jit_sides_apply(&tpdiff.sides, tpdiff.jits, tpdiff.run.replayer.settings);
    struct buffer counts = {0};
    int status = run(&tpdiff, &counts);

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        chosen_jit_free(&tpdiff.jits[side]);
        jit_settings_free(&tpdiff.run.replayer.settings[side]);
    }
    buffer_free(&counts);
    throughput_free(&tpdiff.run);
    report_files_close(&tpdiff.files);
    jit_sides_free(&tpdiff.sides);
    select_options_free(&tpdiff.select);
    free((void *)tpdiff.words);
    return status;
}
