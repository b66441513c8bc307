// jitrr report
#include "cli/command.h"
#include "cli/options/reporting.h"
#include "report/json/json.h"

enum {
    KEY_EXIT_STATUS = 0x100,
};

struct arguments {
    struct report_files files;
    bool passes_status;
    struct text_list paths;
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
        for (int i = state->next; i < state->argc; i++)
            paths_expand(state->argv[i], &arguments->paths);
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

int report_main(int argc, char **argv)
{
    struct arguments arguments = {0};
    cli_parse(&parser, argc, argv, 0, &arguments);
    struct report_files *files = &arguments.files;
    struct result result = {0};
    struct error error;
    bool joined = join_results(&result, arguments.paths.items, arguments.paths.count, &error);
    if (joined && result.setup.kind == RUN_REPLAY && (files->folder != NULL || files->details_path != NULL)) {
        cli_message("warning: -o and --details are for results of asmdiffs; replay has only its summary and --json");
        files->folder = files->details_path = NULL;
    }
    struct inputs shards = {0};
    LIST_EACH (path, arguments.paths)
        LIST_ADD(shards) = (struct input){.path = *path};
    int status = EXIT_ERROR;
    if (!joined || !report_files_open(files, &shards, &error))
        cli_message("%s", error.text);
    else if (cli_report(files, &result))
        status = arguments.passes_status ? result_status(&result) : 0;
    report_files_close(files);
    result_free(&result);
    LIST_FREE(shards);
    text_list_free(&arguments.paths);
    return status;
}
