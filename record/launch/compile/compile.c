#include <jansson.h>
#include <unistd.h>

#include "record/launch/compile/compile_steps.h"
#include "shared/base/name_glob.h"
#include "shared/support/files.h"
#include "shared/support/text.h"

void compile_skip(struct compile_job *job, struct compile_method *method, const char *reason)
{
    method->reason = string_table_add(&job->reasons, reason)->text;
}

char *compile_describe_failure(const struct compile_job *job)
{
    const struct command_run *run = &job->collect->run;
    char ending[STATUS_TEXT_SIZE];
    return run->timed_out ? must_format("hangs the JIT (for longer than %g s)", job->timeout)
                          : must_format("crashes the JIT (%s)", status_describe(run->exit_status, run->signal, ending));
}

char *compile_note_failure(struct compile_job *job, const char *method)
{
    char *reason = compile_describe_failure(job);
    job->notify("%s %s", method, reason);
    job->failed++;
    return reason;
}

static int compare_tokens(const void *left, const void *right)
{
    return ORDER(((const struct compile_method *)left)->token, ((const struct compile_method *)right)->token);
}

struct compile_method *compile_find_method(const struct compile_input *input, uint32_t token)
{
    if (input->methods.count == 0)
        return NULL;
    return bsearch(&(struct compile_method){.token = token}, input->methods.items, input->methods.count,
                   sizeof *input->methods.items, compare_tokens);
}

bool file_is_assembly(const char *path)
{
    char magic[2] = "";
    int file = path_is_file(path) ? file_open(path, FILE_TO_READ) : -1;
    if (file < 0)
        return false;
    file_read_at(file, magic, sizeof magic, 0);
    close(file);
    return memcmp(magic, "MZ", sizeof magic) == 0;
}

static void forget_input(struct compile_input *input)
{
    LIST_EACH (method, input->methods)
        free(method->name);
    LIST_FREE(input->methods);
    free(input->name);
    text_list_free(&input->references);
    text_list_free(&input->package_folders);
    *input = (struct compile_input){.path = input->path};
}

static bool check_spelling(const char *path, struct error *error)
{
    AUTO_FREE char *here = !path_is_absolute(path) ? folder_current() : NULL;
    json_auto_t *text = json_sprintf("%s/%s", here != NULL ? here : "", path);
    return text != NULL ||
           error_set(error, "its full path is not UTF-8, and .NET can open no other; rename or move it");
}

static bool check_file(const char *path, struct error *error)
{
    if (!path_is_readable(path))
        return error_errno(error, "cannot read it");
    return path_is_file(path) ? check_spelling(path, error) : error_set(error, "it is no file");
}

static bool refuse_filter(struct error *error)
{
    error_set(error, "nothing was recorded: no method matches the filter");
    error->is_no_match = true;
    return false;
}

static bool list_input(struct compile_job *job, struct compile_input *input, struct error *error)
{
    const struct filter *filter = job->collect->settings->filter;
    if (!check_file(input->path, error) || !driver_list_methods(job, input, error))
        return false;
    LIST_EACH (method, input->methods)
        method->is_passed_over = filter != NULL && !job->ready_to_run && job->instantiations.count == 0 &&
                                 !filter_may_take_method(filter, method->name);
    return compile_hash_methods(input, error);
}

// One bad file among many, as `bin/*.dll` gives, costs only itself.
static bool list_inputs(struct compile_job *job, struct error *error)
{
    const struct filter *filter = job->collect->settings->filter;
    for (char *const *path = job->references; path != NULL && *path != NULL; path++) {
        if (!path_is_readable(*path))
            return error_errno(error, "cannot read the reference %s", *path);
        if (!check_spelling(*path, error))
            return error_prefix(error, "the reference %s", *path);
    }
    while (job->assemblies[job->input_count] != NULL)
        job->input_count++;
    job->inputs = must_allocate(job->input_count, sizeof *job->inputs);
    size_t all = 0;
    for (size_t i = 0; i < job->input_count && job->collect->run.interrupt == 0; i++) {
        struct compile_input *input = &job->inputs[i];
        input->path = job->assemblies[i];
        if (!list_input(job, input, error)) {
            error_prefix(error, "%s", input->path);
            if (job->input_count == 1)
                return false;
            job->notify("%s", error->text);
            job->refused++;
            forget_input(input);
        } else if (filter != NULL && !filter_takes_assembly(filter, input->name)) {
            forget_input(input);
        }
        all += input->methods.count;
        LIST_EACH (method, input->methods)
            job->methods += !method->is_passed_over;
    }
    if (job->methods > 0)
        return true;
    if (all > 0)
        return refuse_filter(error);
    if (job->refused == job->input_count)
        return error_set(error, "none of the files can be compiled");
    if (filter != NULL && filter_has(filter, FILTER_ASSEMBLY))
        return error_set(error, "no assembly that has methods matches --assembly");
    return error_set(error, "%s has no method with IL",
                     job->input_count == 1 ? job->assemblies[0] : "each of the assemblies");
}

static bool compile_inputs(struct compile_job *job, struct error *error)
{
    if (job->ready_to_run)
        return crossgen_compile(job, error);
    for (size_t i = 0; i < job->input_count; i++) {
        if (!driver_compile(job, &job->inputs[i], error))
            return error_prefix(error, "%s", job->inputs[i].path);
    }
    return true;
}

// The name has no parameters and no instantiations, so a glob that has some may mean it.
bool compile_filter_takes(const struct filter *filter, const char *name)
{
    for (const char *glob = NULL; filter != NULL && (glob = filter_next(filter, FILTER_METHOD, glob)) != NULL;) {
        if (strpbrk(glob, "[(") != NULL && glob_may_match_method(glob, name))
            return !filter_excludes(filter, name);
    }
    return filter == NULL || filter_takes_method(filter, name);
}

// A method that the runtime refuses before the JIT sees it has no context, and would seem to be gone.
static void note_uncompiled(struct collect *collect, const struct compile_input *input)
{
    LIST_EACH (method, input->methods) {
        if (method->is_compiled || method->reason == NULL ||
            !compile_filter_takes(collect->settings->filter, method->name))
            continue;
        buffer_append(&collect->uncompiled, &method->il_hash, sizeof method->il_hash);
        // A collection holds no path.
        int length = (int)strcspn(method->reason, "/\\");
        buffer_printf(&collect->uncompiled, "%s%c%.*s%s%c%s%c", method->name, '\0', length, method->reason,
                      method->reason[length] != '\0' ? "..." : "", '\0', input->name, '\0');
    }
}

// What was recorded is saved even after a failure.
static bool record(struct compile_job *job, struct error *error)
{
    struct collect *collect = job->collect;
    if (file_is_assembly(collect->output))
        return error_set(error, "the output would overwrite the assembly %s", collect->output);
    if ((job->inputs == NULL && !list_inputs(job, error)) || !instantiations_have_methods(job, error) ||
        !collect_begin(collect, error))
        return false;
    bool compiled = compile_inputs(job, error);
    for (size_t i = 0; i < job->input_count; i++)
        note_uncompiled(collect, &job->inputs[i]);
    struct error why;
    if (!collect_end(collect, &why))
        return error_set(error, "%.600s. The recording is kept in %s", why.text, collect->recording.directory);
    if (!compiled || !instantiations_conclude(job, error))
        return false;
    if (!collect->ended || collect_had_failure(collect))
        return error_set(error, "recording stopped early, so %s is not whole", collect->output);
    bool has_filter = collect->settings->filter != NULL && !filter_is_empty(collect->settings->filter);
    if (!collect->saved)
        return job->compiled > 0 && has_filter ? refuse_filter(error) : error_set(error, "nothing was recorded");
    return job->refused == 0 ||
           error_set(error, "%zu of the %zu files could not be compiled", job->refused, job->input_count);
}

bool compile_list(struct compile_job *job, struct error *error)
{
    command_hold_signals(&job->collect->run);
    bool listed = list_inputs(job, error) && (job->collect->run.interrupt == 0 || error_set(error, "interrupted"));
    command_release_signals(&job->collect->run);
    return listed;
}

// The count of failures, and then for each method whether it was compiled, and its reason.
void compile_outcome_append(const struct compile_job *job, struct buffer *bytes)
{
    buffer_append(bytes, &job->failed, sizeof job->failed);
    for (const struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        LIST_EACH (method, input->methods)
            buffer_printf(bytes, "%s%c%s%c", method->is_compiled ? "C" : "", '\0',
                          method->reason != NULL ? method->reason : "", '\0');
    }
}

void compile_outcome_take(struct compile_job *job, struct span bytes)
{
    string_table_free(&job->reasons);
    job->compiled = 0;
    span_take(&bytes, &job->failed, sizeof job->failed);
    for (struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        LIST_EACH (method, input->methods) {
            const char *compiled = "", *reason = "";
            text_take_pair(&bytes, &compiled, &reason);
            job->compiled += method->is_compiled = compiled[0] != '\0';
            method->reason = NULL;
            if (reason[0] != '\0')
                compile_skip(job, method, reason);
        }
    }
}

bool compile_assemblies(struct compile_job *job, struct error *error)
{
    const struct launch_settings *given = job->collect->settings;
    struct launch_settings settings = *given;
    settings.aot = job->ready_to_run;
    job->collect->settings = &settings;
    command_hold_signals(&job->collect->run);
    bool compiled = record(job, error);
    command_release_signals(&job->collect->run);
    job->collect->settings = given;
    return compiled;
}

void compile_job_free(struct compile_job *job)
{
    for (size_t i = 0; i < job->input_count; i++)
        forget_input(&job->inputs[i]);
    free(job->inputs);
    string_table_free(&job->reasons);
    string_table_free(&job->callees);
    buffer_free(&job->unfollowed);
    instantiations_free(job);
}
