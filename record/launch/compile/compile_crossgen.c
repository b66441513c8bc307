// Has crossgen2 compile the assemblies, and learns from the recording which methods it took.

#include "record/control/allow_list.h"
#include "record/launch/compile/compile_steps.h"
#include "shared/base/name_glob.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/format/definitions.h"
#include "shared/support/files.h"

#define CANNOT_FETCH "cannot get %s %s, which a .NET SDK fetches from a NuGet feed"

const char *const compile_targets[] = {"linux-x64", "linux-arm64", "osx-arm64", "win-x64", "win-arm64", NULL};

enum {
    // Each failure means compiling the assembly again.
    FAILURE_LIMIT = 20
};

struct crossgen {
    struct compile_job *job;
    const char *target;
    char *program;
    struct text_list framework;   // patterns for the target's assemblies, since crossgen2 takes no folder
    struct string_table failures; // the reasons, until it is known which methods have code
    // Of the run under way.
    struct listener listener;
    char *current; // the method that the JIT is compiling
    size_t begun;
    size_t earlier_methods; // of the inputs that are done
};

static bool find_tools(struct crossgen *crossgen, struct error *error)
{
    const struct runtime *runtime = crossgen->job->collect->settings->runtime;
    notify_function *notify = crossgen->job->notify;
    AUTO_FREE char *tools = nuget_package(CROSSGEN_PACK, runtime->version, notify, error);
    if (tools == NULL)
        return error_prefix(error, CANNOT_FETCH, CROSSGEN_PACK, runtime->version);
    crossgen->program = must_format("%s/tools/crossgen2" PROGRAM_SUFFIX, tools);
    if (strcmp(crossgen->target, HOST_TARGET) == 0) {
        text_list_printf(&crossgen->framework, "%s/*.dll", runtime->framework);
        return true;
    }
    AUTO_FREE char *name = must_format(BASE_FRAMEWORK ".Runtime.%s", crossgen->target);
    AUTO_FREE char *pack = nuget_package(name, runtime->version, notify, error);
    if (pack == NULL)
        return error_prefix(error, CANNOT_FETCH, name, runtime->version);
    text_list_printf(&crossgen->framework, "%s/runtimes/%s/lib/net%ld.0/*.dll", pack, crossgen->target,
                     version_major(runtime->version));
    AUTO_FREE char *core = must_format("%s/runtimes/%s/native/System.Private.CoreLib.dll", pack, crossgen->target);
    if (system_file_exists(core))
        text_list_add(&crossgen->framework, core);
    return true;
}

static void take_event(void *state, const char *line)
{
    struct crossgen *crossgen = state;
    const struct compile_job *job = crossgen->job;
    free(crossgen->current);
    crossgen->current = line[0] == EVENT_BEGAN ? must_duplicate(line + 1) : NULL;
    crossgen->listener.timeout = crossgen->current != NULL ? job->timeout : 0;
    crossgen->begun += crossgen->current != NULL;
    if (job->on_progress != NULL)
        job->on_progress(crossgen->earlier_methods + crossgen->begun, job->methods);
}

// A command line on Windows holds only some hundreds of paths.
static bool save_references(const struct crossgen *crossgen, const struct compile_input *input, const char *file,
                            struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer lines = {0};
    LIST_EACH (path, input->references)
        buffer_printf(&lines, "-r:%s\n", *path);
    LIST_EACH (pattern, crossgen->framework)
        buffer_printf(&lines, "-r:%s\n", *pattern);
    return file_save_text(file, buffer_text(&lines), error);
}

static bool run_crossgen(struct crossgen *crossgen, const struct compile_input *input, const char *refused,
                         struct error *error)
{
    struct collect *collect = crossgen->job->collect;
    const char *architecture = strchr(crossgen->target, '-') + 1;
    int system_length = (int)(architecture - crossgen->target) - 1;
    AUTO_FREE_BY(text_list_free) struct text_list words = {0};
    text_list_add(&words, crossgen->program);
    text_list_printf(&words, "%s%s", path_is_absolute(input->path) ? "" : "./", input->path);
    text_list_printf(&words, "-o:%s/image", collect->recording.directory);
    text_list_add(&words, "-O");
    // With one thread it is plain which method failed, and the contexts keep their order from run to run.
    text_list_add(&words, "--parallelism:1");
    text_list_printf(&words, "--targetarch:%s", architecture);
    if (crossgen->target[0] == 'w')
        text_list_add(&words, "--targetos:windows");
    else
        text_list_printf(&words, "--targetos:%.*s", system_length, crossgen->target);
    AUTO_FREE char *references = must_format("%s/references", collect->recording.directory);
    if (!save_references(crossgen, input, references, error))
        return false;
    text_list_printf(&words, "@%s", references);
    AUTO_FREE_BY(text_list_free) struct text_list environment = collect_environment(collect);
    environment_set(&environment, REFUSED_METHODS_VARIABLE, refused);
    crossgen->listener = (struct listener){
        .drops_output = true, .path_variable = TRIAL_EVENTS_VARIABLE, .take = take_event, .state = crossgen};
    crossgen->begun = 0;
    take_event(crossgen, "");
    AUTO_FREE_BY(text_list_free) struct text_list command = way_in_command(collect->settings, words.items);
    bool ran = command_run_listening(&collect->run, command.items, &environment, &crossgen->listener, error);
    return ran && (collect->run.interrupt == 0 || error_set(error, "interrupted"));
}

// The JIT's name has the signature, so of overloads it is the ones without code that get the reason.
static void note_failure(struct crossgen *crossgen, struct compile_input *input)
{
    AUTO_FREE char *reason = compile_note_failure(crossgen->job, crossgen->current);
    const char *kept = string_table_add(&crossgen->failures, reason)->text;
    LIST_EACH (method, input->methods) {
        if (glob_matches_method(method->name, crossgen->current))
            method->reason = kept;
    }
}

static bool compile_input(struct crossgen *crossgen, struct compile_input *input, struct error *error)
{
    const struct command_run *run = &crossgen->job->collect->run;
    AUTO_FREE_BY(buffer_free) struct buffer refused = {0};
    bool ran = run_crossgen(crossgen, input, NULL, error);
    for (int failures = 0; ran && run->exit_status != 0 && crossgen->current != NULL && failures < FAILURE_LIMIT;
         failures++) {
        note_failure(crossgen, input);
        buffer_printf(&refused, "%s\n", crossgen->current);
        ran = run_crossgen(crossgen, input, buffer_text(&refused), error);
    }
    crossgen->earlier_methods += input->methods.count;
    if (ran && run->exit_status != 0) {
        crossgen->job->notify("%s: crossgen2 failed, with exit status %d", input->path, run->exit_status);
        crossgen->job->refused++;
        LIST_EACH (method, input->methods)
            method->reason = "has no code, as crossgen2 failed";
    }
    return ran;
}

static void mark_compiled(struct compile_job *job, const struct notes *notes)
{
    struct method_definition definition;
    if (notes->header.ending != ENDING_RETURNED || notes->header.result_code != 0 ||
        !definition_of_compiled(notes, &definition))
        return;
    for (struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        struct compile_method *method = compile_find_method(input, definition.token);
        if (method != NULL && !method->is_compiled && strcmp(input->name, definition.assembly) == 0) {
            method->is_compiled = true;
            job->compiled++;
        }
    }
}

static bool read_recording(struct compile_job *job, struct error *error)
{
    AUTO_FREE_BY(inputs_free) struct inputs inputs = {0};
    if (!recording_holds_contexts(&job->collect->recording))
        return true;
    if (!inputs_add(&inputs, job->collect->recording.directory, error))
        return false;
    struct reader *reader =
        reader_open(&inputs, &(struct reader_options){.check = CHECK_INPUTS, .warn = job->collect->warn});
    struct entry entry;
    enum read_result result;
    while ((result = reader_next(reader, &entry, error)) == READ_CONTEXT || result == READ_DAMAGED) {
        if (result == READ_CONTEXT)
            mark_compiled(job, &entry.context.notes);
    }
    reader_close(reader);
    return result == READ_END;
}

static void explain_the_rest(struct compile_job *job, struct compile_input *input, bool finished)
{
    const struct filter *filter = job->collect->settings->filter;
    LIST_EACH (method, input->methods) {
        if (method->is_compiled)
            continue;
        if (method->reason != NULL)
            compile_skip(job, method, method->reason);
        else if (!finished)
            compile_skip(job, method, "was not reached");
        else if (filter != NULL && !filter_is_empty(filter))
            compile_skip(job, method, "is left out by the filter, or by crossgen2");
        else if (method->is_generic)
            compile_skip(job, method, "is generic, and crossgen2 found no instantiation that it can compile");
        else
            compile_skip(job, method, "is left by crossgen2 to the runtime's JIT");
    }
}

bool crossgen_compile(struct compile_job *job, struct error *error)
{
    struct crossgen crossgen = {job, .target = job->target != NULL ? job->target : HOST_TARGET};
    bool ran = find_tools(&crossgen, error);
    for (size_t i = 0; ran && i < job->input_count; i++)
        ran = job->inputs[i].methods.count == 0 || compile_input(&crossgen, &job->inputs[i], error);
    ran = read_recording(job, ran ? error : &(struct error){0}) && ran;
    for (size_t i = 0; i < job->input_count; i++)
        explain_the_rest(job, &job->inputs[i], ran);
    string_table_free(&crossgen.failures);
    free(crossgen.current);
    free(crossgen.program);
    text_list_free(&crossgen.framework);
    return ran;
}
