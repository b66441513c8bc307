#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/collect.h"
#include "cli/command.h"
#include "cli/record_options.h"
#include "record/launch/command_run.h"
#include "record/launch/lone_file.h"
#include "shared/collection/output.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

#define DEFAULT_OUTPUT "jitrr.mch"

enum {
    EXIT_NOT_RECORDED = 125,
    OPTION_JSON = 0x100,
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
    case OPTION_JSON:
        options->json = argument;
        return 0;
    case ARGP_KEY_ARG:
        options->command = &state->argv[state->next - 1];
        state->next = state->argc;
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
           "  jitrr collect --assembly MyLibrary -- dotnet test -c Release",
    .children = children,
};

// A device or a FIFO, as opposed to a file that will be made or replaced.
static bool is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool check_writable(const char *path, bool is_collection, struct error *error)
{
    if (path == NULL || is_stream(path))
        return true;
    struct output *output = is_collection ? output_open_collection(path, error) : output_open(path, error);
    bool opened = output != NULL;
    output_discard(output);
    return opened;
}

static bool is_same_file(const char *left_path, const char *right_path)
{
    struct stat left;
    struct stat right;
    return stat(left_path, &left) == 0 && stat(right_path, &right) == 0 && S_ISREG(left.st_mode) &&
           left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

// The processes append to it.
static bool start_log(const struct launch_settings *settings, struct error *error)
{
    const char *log = settings->compiled_log;
    if (log == NULL)
        return true;
    if (settings->allow_list != NULL && is_same_file(log, settings->allow_list))
        return error_set(error, "--log-compiled would overwrite %s, which --allow reads", log);
    if (path_names_collection(log))
        return error_set(error, "cannot write the log to %s, which is the name of a collection", log);
    int file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return error_errno(error, "cannot write %s", log);
    close(file);
    return true;
}

// Beside the output there should be room, whereas /tmp is often memory.
static bool create_recording(struct recording *recording, const char *output, struct error *error)
{
    char *copy = must_duplicate(output);
    bool created = recording_create(recording, is_stream(output) ? NULL : dirname(copy), error);
    free(copy);
    return created;
}

static void warn(const char *text)
{
    cli_message("%s", text);
}

static bool make_collection(struct collect_result *result, const struct inputs *inputs, bool is_still,
                            struct error *error)
{
    const struct merge_options options = {
        .dedup = DEDUP_IDENTITY, .index = !is_stream(result->output), .skip_if_empty = true, .warn = warn};
    enum move_result moved =
        is_still && options.index ? lone_file_move(inputs, result->output, &result->merged, error) : MOVE_UNSUITABLE;
    if (moved == MOVE_FAILED)
        warn(error->text);
    return moved != MOVE_UNSUITABLE || merge_collections(inputs, result->output, &options, &result->merged, error);
}

// `is_still` says that no process can write to the recording any more.
static bool merge_recording(struct collect_result *result, bool is_still, struct error *error)
{
    if (!recording_holds_contexts(result->recording))
        return true;
    struct inputs inputs = {0};
    bool merged =
        inputs_add(&inputs, result->recording->directory, error) && make_collection(result, &inputs, is_still, error);
    inputs_free(&inputs);
    for (size_t i = 0; i < result->recording->process_count; i++) {
        result->merged.loaded += result->recording->processes[i].repeated;
        result->merged.duplicates += result->recording->processes[i].repeated;
    }
    result->saved = merged && result->merged.saved != 0;
    return merged;
}

// Returns whether the recording is whole and holds something.
static bool finish(const struct collect_options *options, struct recording *recording, int exit_status)
{
    struct collect_result result = {
        .settings = &options->record.settings,
        .recording = recording,
        .output = options->output,
        .exit_status = exit_status,
    };
    struct error error;
    bool ended = recording_end(recording, &error);
    if (!ended)
        cli_message("%s", error.text);
    bool merged = merge_recording(&result, ended, &error);
    if (merged)
        recording_remove(recording);

    collect_print_summary(&result);
    if (!merged)
        cli_message("%s. The recording is kept in %s, which every command reads as it is", error.text,
                    recording->directory);
    else if (ended)
        collect_print_advice(&result);

    if (options->json != NULL && !collect_save_json(&result, options->json, &error)) {
        cli_message("%s", error.text);
        return false;
    }
    return ended && result.saved && !collect_had_failure(recording);
}

static int collect(struct collect_options *options, struct command_run *run)
{
    const struct launch_settings *settings = &options->record.settings;
    struct recording recording;
    struct error error;
    bool ready = check_writable(options->output, true, &error) && check_writable(options->json, false, &error) &&
                 record_options_resolve(&options->record, &error) && start_log(settings, &error);
    command_hold_signals(run);
    if (!ready || !create_recording(&recording, options->output, &error)) {
        cli_message("%s; the command was not run", error.text);
        return EXIT_NOT_RECORDED;
    }

    struct environment environment = launch_environment(settings, &recording);
    bool recorded = false;
    if (command_run(run, options->command, &environment, &error)) {
        recorded = finish(options, &recording, run->exit_status);
    } else {
        cli_message("%s", error.text);
        recording_remove(&recording);
    }
    environment_free(&environment);
    recording_free(&recording);
    return run->exit_status == 0 && !recorded ? EXIT_NOT_RECORDED : run->exit_status;
}

int collect_main(int argc, char **argv)
{
    struct collect_options options = {.output = DEFAULT_OUTPUT};
    cli_parse(&parser, argc, argv, ARGP_IN_ORDER, &options);
    struct command_run run;
    int status = collect(&options, &run);
    record_options_free(&options.record);
    command_die_alike(&run);
    return status;
}
