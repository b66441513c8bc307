// jitrr report
#include "cli/report.h"
#include "cli/command.h"
#include "cli/replay_summary.h"
#include "cli/tpdiff.h"
#include "report/json/json.h"

enum {
    KEY_EXIT_STATUS = 0x100,
    KEY_JSON = 0x2000,
    KEY_DETAILS,
};

static const struct argp_option file_options[] = {
    {"output", 'o', "DIR", 0, "Write index.html, summary.md, details.csv and the listings to DIR", 0},
    {"json", KEY_JSON, "FILE", 0, "Write the whole result to FILE, which 'jitrr report' can read", 0},
    {"details", KEY_DETAILS, "FILE", 0, "Write details.csv, a row for each context, to FILE", 0},
    {0},
};

static error_t parse_file_option(int key, char *argument, struct argp_state *state)
{
    struct report_files *files = state->input;
    const char **path = key == 'o' ? &files->folder : key == KEY_JSON ? &files->json_path : &files->details_path;
    if (key != 'o' && key != KEY_JSON && key != KEY_DETAILS)
        return ARGP_ERR_UNKNOWN;
    if (argument[0] == '\0')
        argp_error(state, "the name of an output is empty");
    *path = argument;
    return 0;
}

const struct argp report_files_parser = {.options = file_options, .parser = parse_file_option};

bool cli_report(struct report_files *files, const struct diff_result *result)
{
    for (size_t i = 0; i < result->setup.warnings.count; i++)
        cli_message("warning: %s", result->setup.warnings.items[i]);
    struct error error;
    bool written = report_files_write(files, result, &error);
    report_print_summary(report_files_take_stdout(files) ? stderr : stdout, result, written ? files->folder : NULL);
    if (!written)
        cli_message("%s", error.text);
    return written;
}

struct arguments {
    struct report_files files;
    bool passes_status;
    char **paths;
    size_t path_count;
};

static const struct argp_option options[] = {
    {"exit-status", KEY_EXIT_STATUS, NULL, 0, "Exit as the single run would have: 1 failures, 2 differences, 3 misses",
     0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    struct arguments *arguments = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &arguments->files;
        return 0;
    case KEY_EXIT_STATUS:
        arguments->passes_status = true;
        return 0;
    case ARGP_KEY_ARGS:
        arguments->paths = state->argv + state->next;
        arguments->path_count = (size_t)(state->argc - state->next);
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "no RESULT.json: name the file that --json wrote for each shard");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "RESULT.json...",
    .doc = "Join the results of the shards of asmdiffs, replay or tpdiff into the report of a single run.\v"
           "Example:\n"
           "  jitrr asmdiffs --base 10.0.0 --shard 1/2 --json 1.json app.mch\n"
           "  jitrr asmdiffs --base 10.0.0 --shard 2/2 --json 2.json app.mch\n"
           "  jitrr report -o report 1.json 2.json\n\n"
           "Exit status: 0, or 255 when a shard is missing, repeated or of another run.",
    .children = (const struct argp_child[]){{&report_files_parser, 0, NULL, 0}, {0}},
};

static int report_diffs(struct arguments *arguments, const struct diff_result *result)
{
    struct error error;
    if (!report_files_open(&arguments->files, &error))
        return cli_fail("%s", error.text);
    if (!cli_report(&arguments->files, result))
        return EXIT_ERROR;
    return arguments->passes_status ? diff_result_status(result) : 0;
}

static int report_replay(struct arguments *arguments, const json_t *result)
{
    struct report_files *files = &arguments->files;
    if (files->folder != NULL || files->details_path != NULL)
        cli_message("warning: -o and --details are for results of asmdiffs; replay has only its summary and --json");
    int status = report_files_take_stdout(files) ? replay_result_status(result) : replay_print_result(result);
    struct error error;
    if (files->json_path != NULL && !cli_save_json(files->json_path, result, &error))
        return cli_fail("%s", error.text);
    return arguments->passes_status ? status : 0;
}

static int report_costs(struct arguments *arguments, const json_t *result)
{
    struct error error;
    if (!throughput_files_open(&arguments->files, &error))
        return cli_fail("%s", error.text);
    if (!tpdiff_report(&arguments->files, result))
        return EXIT_ERROR;
    return arguments->passes_status ? replay_result_status(result) : 0;
}

int report_main(int argc, char **argv)
{
    struct arguments arguments = {0};
    cli_parse(&parser, argc, argv, 0, &arguments);
    struct joined joined = {0};
    struct error error;
    int status;
    if (!join_results(&joined, arguments.paths, arguments.path_count, &error))
        status = cli_fail("%s", error.text);
    else if (strcmp(text_of(joined.replay, "command"), "tpdiff") == 0)
        status = report_costs(&arguments, joined.replay);
    else if (joined.replay != NULL)
        status = report_replay(&arguments, joined.replay);
    else
        status = report_diffs(&arguments, &joined.diffs);
    report_files_close(&arguments.files);
    joined_free(&joined);
    return status;
}
