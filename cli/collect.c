#include "cli/collect.h"

#include "cli/command.h"
#include "cli/options/record_options.h"

#define DEFAULT_OUTPUT "jitrr.mch"

enum {
    EXIT_NOT_RECORDED = 125,
    OPTION_JSON = 0x100,
    OPTION_RUNTIME,
};

struct collect_options {
    struct record_options record;
    const char *output;
    const char *json;
    char **command;
};

static const struct argp_option option_table[] = {
    {"output", 'o', "FILE", 0, "The collection to write (" DEFAULT_OUTPUT "); a name that ends in .gz is compressed",
     0},
    {"output_mch_path", 0, NULL, OPTION_ALIAS, NULL, 0},
    {"runtime", OPTION_RUNTIME, "VERSION", 0, "Run the app on this .NET, such as 9 or 9.0.23, fetching it if need be",
     0},
    {"json", OPTION_JSON, "FILE", 0, "Write the summary as JSON", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct collect_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->record;
        return 0;
    case 'o':
        if (strcmp(argument, "-") == 0 || argument[0] == '\0')
            argp_error(state, "-o takes the name of a file, since standard output belongs to the command");
        options->output = argument;
        return 0;
    case OPTION_RUNTIME:
        options->record.runtime_version = cli_runtime_version(state, argument);
        return 0;
    case OPTION_JSON:
        options->json = argument;
        return 0;
    case ARGP_KEY_ARG:
        options->command = cli_take_command(state);
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name the command to record, after --");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{&record_parser, 0, NULL, 0}, {0}};
static const struct argp parser = {
    .options = option_table,
    .parser = parse_option,
    .args_doc = "-- COMMAND...",
    .doc = "Run a command, and record what the JIT compiles in it and in every process that it starts.\v"
           "The exit status is the command's own, or 125 when that was 0 but recording failed or caught nothing.\n\n"
           "Examples:\n"
           "  jitrr collect -o app.mch -- dotnet bin/Release/net10.0/app.dll\n"
           "  jitrr collect --assembly MyLibrary -- dotnet test -c Release\n"
           "  jitrr collect --aot -- dotnet publish -r linux-x64 -p:PublishAot=true",
    .children = children,
};

// Returns whether the recording is whole and holds something.
static bool finish(struct collect *collect, const char *json)
{
    struct error error;
    struct error why;
    bool merged = collect_end(collect, &error);
    bool on_runtime = collect_kept_to_runtime(collect, &why);
    collect_print_summary(collect, true);
    if (!merged)
        cli_message("%s. The recording is kept in %s, which every command reads as it is", error.text,
                    collect->recording.directory);
    else if (collect->ended && on_runtime)
        collect_print_advice(collect);
    if (!on_runtime)
        cli_message("%s", why.text);

    if (json != NULL && !collect_save_json(collect, json, &error)) {
        cli_message("%s", error.text);
        return false;
    }
    return collect->ended && collect->saved && on_runtime && !collect_had_failure(collect);
}

static int run_and_record(struct collect_options *options, struct collect *collect)
{
    struct error error;
    bool ready = output_is_writable(options->json, &error) && record_options_resolve(&options->record, &error);
    command_hold_signals(&collect->run);
    if (!ready || !collect_begin(collect, &error)) {
        cli_message("%s; the command was not run", error.text);
        return EXIT_NOT_RECORDED;
    }

    if (!collect_run(collect, options->command, &error)) {
        cli_message("%s", error.text);
        return collect->run.exit_status;
    }
    bool recorded = finish(collect, options->json);
    return collect->run.exit_status == 0 && !recorded ? EXIT_NOT_RECORDED : collect->run.exit_status;
}

int collect_main(int argc, char **argv)
{
    struct collect_options options = {.output = DEFAULT_OUTPUT};
    cli_parse(&parser, argc, argv, ARGP_IN_ORDER, &options);
    struct collect collect = {&options.record.settings, options.output, .warn = cli_warn};
    int status = run_and_record(&options, &collect);
    collect_free(&collect);
    record_options_free(&options.record);
    interrupt_die_of(collect.run.signal);
    return status;
}
