// Runs the C# driver, and starts it again after the method on which the JIT has crashed or hung.
#include <inttypes.h>

#include "record/control/driver_lines.h"
#include "record/launch/compile/compile_steps.h"
#include "shared/collection/output.h"
#include "shared/support/files.h"

#define DRIVER_FILE_NAME "jitrr-driver.dll"
#define PLACE_PREFIX "JITRR_PLACE_"

struct driver {
    struct compile_job *job;
    struct compile_input *input;
    struct compile_method *current; // begun and not ended
    char *callee;                   // likewise: its key and its name
    char *running;                  // likewise: which of the user's code
    struct listener listener;
    struct error *error;
    bool has_error;
    bool lacks_package;
};

static void add_method(struct compile_input *input, const char *line)
{
    char *name;
    uint32_t token = (uint32_t)strtoul(line + 1, &name, 10);
    LIST_ADD(input->methods) =
        (struct compile_method){token, line[0] == LINE_GENERIC_METHOD, .name = must_duplicate(name + (*name == ' '))};
}

static void end_method(struct driver *driver, const char *reason)
{
    struct compile_job *job = driver->job;
    if (reason != NULL)
        compile_skip(job, driver->current, reason);
    driver->current->is_compiled = reason == NULL;
    job->compiled += reason == NULL;
    driver->current = NULL;
    if (job->on_progress != NULL)
        job->on_progress(job->compiled, job->methods);
}

static void set_text(char **place, const char *text)
{
    free(*place);
    *place = text != NULL ? must_duplicate(text) : NULL;
}

static void take_line(void *state, const char *line)
{
    struct driver *driver = state;
    struct compile_input *input = driver->input;
    if (line[0] == LINE_ERROR)
        driver->has_error = line[1] != '\0' && !error_set(driver->error, "%s", line + 1);
    else if (line[0] == LINE_WARNING)
        driver->job->notify("warning: %s: %s", input->path, line + 1);
    else if (line[0] == LINE_LACKS_PACKAGE)
        driver->lacks_package = true;
    else if (line[0] == LINE_ASSEMBLY)
        input->name = must_duplicate(line + 1);
    else if (line[0] == LINE_REFERENCE)
        text_list_add(&input->references, line + 1);
    else if (line[0] == LINE_METHOD || line[0] == LINE_GENERIC_METHOD)
        add_method(input, line);
    else if (line[0] == LINE_BEGAN)
        driver->current = compile_find_method(input, (uint32_t)strtoul(line + 1, NULL, 10));
    else if (line[0] == LINE_CALLEE_BEGAN || line[0] == LINE_CALLEE_ENDED)
        set_text(&driver->callee, strlen(line + 1) > CALLEE_KEY_LENGTH ? line + 1 : NULL);
    else if (line[0] == LINE_RUNNING)
        set_text(&driver->running, line[1] != '\0' ? line + 1 : NULL);
    else if (line[0] == LINE_INSTANTIATED)
        instantiations_note(driver->job, driver->current, line + 1);
    else if (line[0] == LINE_CALLEE_RECORDED)
        string_table_add(&driver->job->callees, line + 1);
    else if (driver->current != NULL)
        end_method(driver, line[0] == LINE_SKIPPED ? line + 1 : NULL);
    driver->listener.timeout = driver->current != NULL || driver->running != NULL ? driver->job->timeout : 0;
}

static void add_option(struct text_list *words, const char *option, const char *value)
{
    text_list_add(words, option);
    text_list_add(words, value);
}

// The host's resolver looks for packages in these.
static void add_package_folders(struct text_list *words, const struct compile_input *input)
{
    AUTO_FREE_BY(string_table_free) struct string_table folders = nuget_folders();
    LIST_EACH (folder, input->package_folders)
        add_option(words, "--additionalprobingpath", *folder);
    for (size_t i = 0; i < folders.count; i++)
        add_option(words, "--additionalprobingpath", folders.rows[i]->text);
}

// A command line on Windows holds only some hundreds of paths.
static void pass_places(struct text_list *environment, const struct compile_job *job, const struct compile_input *input)
{
    AUTO_FREE_BY(text_list_free) struct text_list places = {0};
    const char *web = job->collect->settings->runtime->web_framework;
    if (job->references != NULL)
        text_list_add_all(&places, job->references);
    if (job->dependencies != NULL) {
        LIST_EACH (path, job->dependencies[input - job->inputs])
            text_list_add(&places, *path);
    }
    text_list_add_all(&places, job->assemblies);
    if (web != NULL)
        text_list_add(&places, web);
    environment_remove_by_prefix(environment, PLACE_PREFIX);
    for (uint32_t i = 0; i < places.count; i++)
        text_list_printf(environment, PLACE_PREFIX "%" PRIu32 "=%s", i, places.items[i]);
}

// False when it could not be run, or refused the assembly.
static bool run_driver(struct driver *driver, const char *task, struct text_list *environment)
{
    struct collect *collect = driver->job->collect;
    AUTO_FREE char *program = launch_find_installed(DRIVER_FILE_NAME, driver->error);
    if (program == NULL)
        return error_prefix(driver->error, "this jitrr was built without a .NET SDK");
    AUTO_FREE_BY(text_list_free) struct text_list words = {0};
    add_option(&words, collect->settings->runtime->host, "exec");
    add_option(&words, "--fx-version", collect->settings->runtime->version);
    add_package_folders(&words, driver->input);
    add_option(&words, program, task);
    text_list_add(&words, driver->input->path);
    pass_places(environment, driver->job, driver->input);
    environment_set(environment, "DOTNET_STARTUP_HOOKS", NULL);
    // The pipes of a runtime that is killed would stay behind. Without its debugger it would ask for other code.
    environment_set(environment, "DOTNET_EnableDiagnostics_IPC", "0");
    environment_set(environment, "TMPDIR", "/dev/null");
    driver->listener = (struct listener){.take = take_line, .state = driver};
    return command_run_listening(&collect->run, words.items, environment, &driver->listener, driver->error) &&
           !driver->has_error;
}

static bool check_ending(const struct command_run *run, struct error *error)
{
    if (run->interrupt != 0)
        return error_set(error, "interrupted");
    return run->exit_status == 0 ||
           error_set(error, "the runtime stopped as it read the assembly, with exit status %d", run->exit_status);
}

static bool list_methods(struct driver *driver, const char *task)
{
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    return run_driver(driver, task, &environment) && check_ending(&driver->job->collect->run, driver->error);
}

bool driver_list_methods(struct compile_job *job, struct compile_input *input, struct error *error)
{
    struct driver driver = {job, input, .error = error};
    if (!list_methods(&driver, job->ready_to_run ? "try-references" : "try-list"))
        return false;
    if (!driver.lacks_package)
        return true;
    // The assembly is where it was built, or was copied out of the project that the user is in.
    AUTO_FREE char *folder = path_folder(input->path);
    nuget_add_folders_of(&input->package_folders, folder);
    nuget_add_folders_of(&input->package_folders, ".");
    return list_methods(&driver, job->ready_to_run ? "references" : "list");
}

static struct text_list recording_environment(struct compile_job *job, const struct compile_input *input)
{
    struct text_list environment = collect_environment(job->collect);
    AUTO_FREE_BY(text_list_free) struct text_list assemblies = {0};
    for (size_t i = 0; i < job->input_count; i++) {
        if (job->inputs[i].name != NULL)
            text_list_add(&assemblies, job->inputs[i].name);
    }
    launch_record_only(&environment, &assemblies);
    for (const char *obstacle; (obstacle = way_in_obstacle(&environment)) != NULL;)
        environment_set(&environment, obstacle, NULL);
    environment_set(&environment, VARIABLE_PRISTINE, "1");
    environment_set(&environment, VARIABLE_FRAMEWORK, job->framework_folder);
    environment_set(&environment, "DOTNET_TieredCompilation", "0");
    AUTO_FREE_BY(buffer_free) struct buffer instantiations = instantiations_for_driver(job, input);
    environment_set(&environment, "JITRR_INSTANTIATE", buffer_text(&instantiations));
    environment_set(&environment, "JITRR_RUN_STATIC_CONSTRUCTORS", job->runs_static_constructors ? "1" : NULL);
    // Mapping the code twice would only cost time.
    environment_set(&environment, "DOTNET_EnableWriteXorExecute", "0");
    return environment;
}

// Gives the driver's Compiler.cs their tokens, of four bytes each, unless they are all.
static bool pass_chosen(struct text_list *environment, const struct compile_job *job, const struct compile_input *input,
                        size_t *count, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer tokens = {0};
    LIST_EACH (method, input->methods)
        if (!method->is_passed_over)
            buffer_append(&tokens, &method->token, sizeof method->token);
    *count = tokens.size / sizeof(uint32_t);
    AUTO_FREE char *path = must_format("%s/chosen", job->collect->recording.directory);
    bool are_some = *count > 0 && *count < input->methods.count;
    environment_set(environment, "JITRR_CHOSEN", are_some ? path : NULL);
    return !are_some || output_save(path, tokens.bytes, tokens.size, error);
}

bool driver_compile(struct compile_job *job, struct compile_input *input, struct error *error)
{
    const struct command_run *run = &job->collect->run;
    AUTO_FREE_BY(text_list_free) struct text_list environment = recording_environment(job, input);
    job->collect->run.output_to_stderr = job->runs_static_constructors;
    size_t chosen;
    if (!pass_chosen(&environment, job, input, &chosen, error))
        return false;
    for (uint32_t first = 0; chosen > 0;) {
        AUTO_FREE char *text = must_format("%" PRIu32, first);
        struct driver driver = {job, input, .error = error};
        environment_set(&environment, VARIABLE_FOLLOW_BUT, job->follows_calls ? buffer_text(&job->unfollowed) : NULL);
        bool ran = run_driver(&driver, text, &environment);
        AUTO_FREE char *callee = driver.callee;
        AUTO_FREE char *running = driver.running;
        if (!ran)
            return false;
        if (running != NULL && run->interrupt == 0)
            return run->timed_out ? error_set(error, "%s ran for longer than %g s", running, job->timeout)
                                  : error_set(error, "%s ended the process, with status %d", running, run->exit_status);
        if (driver.current == NULL || run->interrupt != 0)
            return check_ending(run, error);
        AUTO_FREE char *reason =
            callee != NULL ? compile_describe_failure(job) : compile_note_failure(job, driver.current->name);
        // After a callee the same method is compiled again, since that leads to its other callees.
        first = driver.current->token + (callee == NULL);
        if (callee == NULL) {
            end_method(&driver, reason);
        } else {
            job->notify("warning: the callee %s %s", callee + CALLEE_KEY_LENGTH, reason);
            buffer_printf(&job->unfollowed, "%.*s,", CALLEE_KEY_LENGTH, callee);
        }
    }
    return true;
}
