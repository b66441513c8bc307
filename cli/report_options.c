#include "cli/report_options.h"

#include "cli/command.h"

enum {
    KEY_JSON = 0x2000,
    KEY_DETAILS,
};

static const struct argp_option options[] = {
    {"output", 'o', "DIR", 0, "Write index.html, summary.md, details.csv and the listings to DIR", 0},
    {"json", KEY_JSON, "FILE", 0, "Write the whole result to FILE, which 'jitrr report' can read", 0},
    {"details", KEY_DETAILS, "FILE", 0, "Write details.csv, a row for each context, to FILE", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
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

const struct argp report_files_parser = {.options = options, .parser = parse_option};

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
