#include "record/launch/collect.h"

#include "record/launch/allowed.h"
#include "record/launch/lone_file.h"
#include "shared/collection/output.h"
#include "shared/support/files.h"

// A device or a FIFO, as opposed to a file that will be made or replaced.
static bool is_stream(const char *path)
{
    struct file_facts facts;
    return path_examine(path, &facts) && !facts.is_regular && !facts.is_folder;
}

static bool opens(struct output *output)
{
    output_discard(output);
    return output != NULL;
}

bool output_is_writable(const char *path, struct error *error)
{
    return path == NULL || is_stream(path) || opens(output_open(path, error));
}

// The processes append to it.
static bool start_log(const struct launch_settings *settings, struct error *error)
{
    const char *log = settings->compiled_log;
    if (log == NULL)
        return true;
    if (settings->allow_list != NULL && !is_stream(log) && path_is_same(log, settings->allow_list))
        return error_set(error, "--log-compiled would overwrite %s, which --allow reads", log);
    if (path_names_collection(log))
        return error_set(error, "cannot write the log to %s, which is the name of a collection", log);
    return file_save_text(log, "", error);
}

bool collect_begin(struct collect *collect, struct error *error)
{
    bool is_file = !is_stream(collect->output);
    AUTO_FREE char *folder = path_folder(collect->output);
    // Beside the output there should be room, whereas /tmp is often memory.
    bool begun = (!is_file || opens(output_open_collection(collect->output, error))) &&
                 start_log(collect->settings, error) &&
                 recording_create(&collect->recording, is_file ? folder : NULL, error);
    if (!begun || collect->settings->allow_list == NULL ||
        allowed_copy_list(collect->settings->allow_list, &collect->recording, error))
        return begun;
    recording_remove(&collect->recording);
    recording_free(&collect->recording);
    return false;
}

struct text_list collect_environment(const struct collect *collect)
{
    struct text_list environment = launch_environment(collect->settings, &collect->recording);
    if (collect->settings->allow_list != NULL)
        allowed_set_variables(&collect->recording, &environment);
    return environment;
}

static bool make_collection(struct collect *collect, const struct inputs *inputs, struct error *error)
{
    const struct merge_options options = {
        .dedup = collect->settings->keep_duplicates ? DEDUP_NONE : DEDUP_IDENTITY,
        .uncompiled = {collect->uncompiled.bytes, collect->uncompiled.size},
        .index = !is_stream(collect->output),
        .skip_if_empty = true,
        .warn = collect->warn,
    };
    bool can_move = collect->ended && !collect->recording.may_grow && options.index && options.uncompiled.size == 0;
    enum move_result moved =
        can_move ? lone_file_move(inputs, collect->output, &collect->merged, error) : MOVE_UNSUITABLE;
    if (moved == MOVE_FAILED)
        collect->warn(error->text);
    return moved != MOVE_UNSUITABLE || merge_collections(inputs, collect->output, &options, &collect->merged, error);
}

bool collect_end(struct collect *collect, struct error *error)
{
    struct recording *recording = &collect->recording;
    collect->ended = recording_end(recording, error);
    if (!collect->ended)
        collect->warn(error->text);
    AUTO_FREE_BY(inputs_free) struct inputs inputs = {0};
    bool merged = !recording_holds_contexts(recording) ||
                  (inputs_add(&inputs, recording->directory, error) && make_collection(collect, &inputs, error));
    for (size_t i = 0; i < recording->process_count; i++) {
        collect->merged.loaded += recording->processes[i].repeated;
        collect->merged.duplicates += recording->processes[i].repeated;
    }
    collect->saved = merged && collect->merged.saved != 0;
    if (collect->settings->allow_list != NULL)
        allowed_find_unmatched(recording, &collect->unmatched);
    if (merged)
        recording_remove(recording);
    return merged;
}

bool collect_had_failure(const struct collect *collect)
{
    for (size_t i = 0; i < collect->recording.process_count; i++) {
        const struct process_facts *process = &collect->recording.processes[i];
        if (process->write_error != 0 || process->log_error != 0 || process->lost != 0)
            return true;
    }
    return false;
}

bool collect_kept_to_runtime(const struct collect *collect, struct error *error)
{
    const struct runtime *runtime = collect->settings->runtime;
    return runtime == NULL || !collect->ended || runtime_was_used(runtime, &collect->recording, error);
}

bool collect_run(struct collect *collect, char *const *command, struct error *error)
{
    AUTO_FREE_BY(text_list_free) struct text_list environment = collect_environment(collect);
    AUTO_FREE_BY(text_list_free) struct text_list words = way_in_command(collect->settings, command);
    const char *obstacle = collect->settings->aot ? NULL : way_in_obstacle(&environment);
    if (obstacle != NULL) {
        AUTO_FREE char *text =
            must_format("warning: %s=0 keeps jitrr out of every process that inherits it. Remove it; "
                        "DOTNET_EnableDiagnostics_IPC=0 and _Debugger=0 do no harm",
                        obstacle);
        collect->warn(text);
    }
    bool ran = command_run(&collect->run, words.items, &environment, error);
    if (!ran)
        recording_remove(&collect->recording);
    return ran;
}

bool collect_command(struct collect *collect, char *const *command, struct error *error)
{
    command_hold_signals(&collect->run);
    bool collected = collect_begin(collect, error) && collect_run(collect, command, error) &&
                     collect_end(collect, error) && collect_kept_to_runtime(collect, error);
    command_release_signals(&collect->run);
    if (collected && (!collect->ended || collect_had_failure(collect)))
        return error_set(error, "recording %s stopped early", command[0]);
    return collected && (collect->saved || error_set(error, "nothing was recorded of %s", command[0]));
}

void collect_free(struct collect *collect)
{
    recording_free(&collect->recording);
    string_table_free(&collect->unmatched);
    buffer_free(&collect->uncompiled);
}
