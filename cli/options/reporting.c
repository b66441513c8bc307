#include "cli/options/reporting.h"

#include <inttypes.h>

#include "cli/command.h"

enum {
    KEY_JSON = 0x2000,
    KEY_DETAILS,
};

static const struct argp_option file_options[] = {
    {"output", 'o', "DIR", 0,
     "Write index.html, summary.md and details.csv to DIR, and where code is compared diff.sarif and the listings", 0},
    {"json", KEY_JSON, "FILE", 0, "Write the whole result to FILE", 0},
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

bool cli_report(struct report_files *files, const struct result *result)
{
    LIST_EACH (warning, result->setup.warnings)
        cli_message("warning: %s", *warning);
    if (result_unverified(result) > 0)
        cli_message("cannot verify %" PRIu64 " of the contexts: they have no stored compile results",
                    result_unverified(result));
    struct error error;
    bool written = report_files_write(files, result, &error);
    if (!report_files_take_stdout(files))
        report_print_summary(stdout, result, written ? files->folder : NULL);
    else if (result->setup.kind != RUN_REPLAY)
        report_print_summary(stderr, result, written ? files->folder : NULL);
    if (!written)
        cli_message("%s", error.text);
    return written;
}

int cli_conclude(enum pool_ending ending, const struct error *error, struct report_files *files,
                 const struct result *result)
{
    if (ending == POOL_FINISHED)
        return cli_report(files, result) ? result_status(result) : EXIT_ERROR;
    LIST_EACH (alert, result->setup.alerts)
        cli_message("%s", *alert);
    cli_message("%s", error->text);
    return (int)ending;
}
