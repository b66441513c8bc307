#include "bisect/target.h"

#include <errno.h>
#include <stdio.h>

#include "record/control/allow_list.h"
#include "record/launch/launch.h"
#include "replay/jit/jit.h"
#include "shared/base/jit_build.h"
#include "shared/collection/merge.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/files.h"

struct dotnet {
    struct target target;
    const char *directory;
    struct launch_settings launch; // of every run
    enum dotnet_code code;
    size_t compilers;          // that the first run started, under --aot
    struct string_table names; // see struct method
};

// Without tiering, what was precompiled is optimised at its first call instead of running as Tier0.
static const struct setting fallbacks[] = {
    {"DOTNET_ReadyToRun", "0", "ReadyToRun"},
    {"DOTNET_TieredCompilation", "0", "tiering"},
    {0},
};

static void name_profiler(struct text_list *environment, const char *shim)
{
    environment_set(environment, "CORECLR_ENABLE_PROFILING", "1");
    // The shim answers to any class.
    environment_set(environment, "CORECLR_PROFILER", "{00000000-0000-0000-0000-000000000001}");
    environment_set(environment, "CORECLR_PROFILER_PATH", shim);
    environment_set(environment, "CORECLR_PROFILER_PATH_64", NULL);
    environment_set(environment, "CORECLR_PROFILER_PATH_ARM64", NULL);
}

static struct text_list trial_environment(const struct dotnet *dotnet, const struct run_plan *plan,
                                          const struct recording *recording, const char *events)
{
    static const char *const records[] = {
        [EVIDENCE_ALLOWED] = TRIAL_RECORDS_ALLOWED,
        [EVIDENCE_REFUSED] = TRIAL_RECORDS_REFUSED,
    };
    struct launch_settings settings = dotnet->launch;
    settings.no_contexts = plan->evidence == EVIDENCE_NONE;
    settings.allow_list = plan->allow_list;
    settings.good_jit = plan->without_good_jit ? NULL : settings.good_jit;
    struct text_list environment = launch_environment(&settings, recording);
    environment_set(&environment, TRIAL_EVENTS_VARIABLE, events);
    environment_set(&environment, TRIAL_RECORDS_VARIABLE, records[plan->evidence]);
    // MSBuild takes this for one of the C# compiler's outputs, so it builds and precompiles the projects again.
    if (settings.aot)
        environment_set(&environment, "NonExistentFile", "jitrr-never-written");
    environment_set(&environment, TRIAL_BREAKS_JUMPS_VARIABLE, dotnet->code == CODE_SELF_JUMPS ? "1" : NULL);
    if (dotnet->code == CODE_PRECOMPILED)
        name_profiler(&environment, settings.shim);
    for (const struct setting *setting = plan->settings; setting->name; setting++)
        environment_set(&environment, setting->name, setting->value);
    return environment;
}

static bool take_event(const struct dotnet *dotnet, const char *line, struct string_table *methods,
                       struct observation *seen, struct error *error)
{
    if (line[0] == EVENT_ERROR)
        return error_set(error, "%s", line + 1);
    if (line[0] == EVENT_PRECOMPILED) {
        methods_add(methods, line + 1)->suspect = true;
        seen->suspects++;
    }
    if (dotnet->code == CODE_PRECOMPILED)
        return true;
    if (line[0] == EVENT_BEGAN)
        methods_add(methods, line + 1)->open_compiles++;
    if (line[0] == EVENT_ENDED || line[0] == EVENT_OPTIMIZED) {
        struct method *method = methods_add(methods, line + 1);
        method->open_compiles--;
        // Two JITs can differ at any tier.
        bool is_suspect = line[0] == EVENT_OPTIMIZED || dotnet->launch.good_jit;
        method->suspect |= is_suspect;
        seen->suspects += is_suspect;
    }
    return true;
}

static bool read_events(const struct dotnet *dotnet, const char *path, struct string_table *methods,
                        struct observation *seen, struct error *error)
{
    for (size_t i = 0; i < methods->count; i++)
        ((struct method *)methods->rows[i]->value)->open_compiles = 0;
    struct buffer text = {0};
    bool sound =
        file_read_whole(path, &text, SIZE_MAX) || errno == ENOENT || error_errno(error, "cannot read %s", path);
    for (char *line = (char *)buffer_text(&text), *end; sound && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        sound = take_event(dotnet, line, methods, seen, error);
    }
    buffer_free(&text);
    return sound;
}

static bool crashed_in(const struct recording *recording, const char *name)
{
    for (size_t i = 0; i < recording->process_count; i++) {
        const char *start = recording->processes[i].crashed_method; // a long name is cut
        if (start[0] != '\0' && strncmp(name, start, sizeof recording->processes[i].crashed_method - 1) == 0)
            return true;
    }
    return false;
}

// The JIT may have crashed or hung in a compile that never ended, whose tier is not known.
static void suspect_open_compiles(const struct recording *recording, struct string_table *methods,
                                  struct observation *seen)
{
    for (size_t i = 0; i < methods->count; i++) {
        struct method *method = methods->rows[i]->value;
        method->suspect |= method->open_compiles > 0;
        seen->suspects += method->open_compiles > 0;
        if (method->open_compiles > 0 && crashed_in(recording, methods->rows[i]->text)) {
            seen->fault = FAULT_CRASH;
            seen->fault_in = methods->rows[i]->text;
        }
    }
}

// After any other ending, a long compile may merely have been going on in the background.
static void blame_unfinished(const struct recording *recording, const struct string_table *methods,
                             struct observation *seen)
{
    LIST_EACH (compile, recording->unfinished) {
        AUTO_FREE char *name = dotnet_as_listed(compile->name);
        const struct string_row *row = string_table_find(methods, name);
        if (row && seen->fault == FAULT_NONE) {
            seen->fault = FAULT_ENDLESS;
            seen->fault_in = row->text;
        }
    }
}

// The command may run several runtimes, such as the SDK's and the program's. NULL when none was recorded.
static const struct process_facts *process_at_work(const struct recording *recording)
{
    const struct process_facts *chosen = NULL;
    int best = -1;
    for (size_t i = 0; i < recording->process_count; i++) {
        const struct process_facts *process = &recording->processes[i];
        int rank = 2 * (tier_counts_total(process->recorded) > 0) + !process->is_sdk;
        if (process->state == PROCESS_RECORDED && rank > best) {
            chosen = process;
            best = rank;
        }
    }
    return chosen;
}

static void observe_release(const struct process_facts *process, struct observation *seen)
{
    struct jit_build own;
    bool has_own = jit_build_read(&own, process->runtime_jit);
    snprintf(seen->release, sizeof seen->release, "%.31s", has_own ? own.version : process->jit_version);
    seen->brings_runtime = strstr(process->runtime_jit, "/shared/" BASE_FRAMEWORK "/") == NULL;
}

static bool observe_processes(const struct recording *recording, struct observation *seen, struct error *error)
{
    for (size_t i = 0; i < recording->process_count; i++) {
        const struct process_facts *process = &recording->processes[i];
        seen->obeyed |= process->state == PROCESS_RECORDED;
        seen->escaped |= process->state == PROCESS_NOT_RECORDED;
        int failure = process->write_error != 0 ? process->write_error : process->log_error;
        if (failure != 0)
            return error_set(error, "cannot write in %s: %s", recording->directory, strerror(failure));
        if (process->state == PROCESS_NOT_RECORDED)
            snprintf(seen->remark, sizeof seen->remark, "%s ran outside the allow list: %s",
                     process->entry_assembly[0] ? process->entry_assembly : "a process", process->problem);
        else if (process->debug_assembly[0] != '\0' && seen->remark[0] == '\0')
            snprintf(seen->remark, sizeof seen->remark,
                     "%s is a Debug build, which the JIT never optimises; build it with -c Release",
                     process->debug_assembly);
    }
    const struct process_facts *at_work = process_at_work(recording);
    if (at_work)
        observe_release(at_work, seen);
    return true;
}

// What a build leaves as it was keeps the code of an earlier list.
static bool compiled_anew(struct dotnet *dotnet, const struct recording *recording, struct error *error)
{
    dotnet->compilers = dotnet->compilers > 0 ? dotnet->compilers : recording->process_count;
    return !dotnet->launch.aot || recording->process_count >= dotnet->compilers ||
           error_set(error,
                     "the command started crossgen2 or ilc less often than at first (%zu, not %zu), so it has kept "
                     "code of an earlier run. Have it delete obj before it publishes",
                     recording->process_count, dotnet->compilers);
}

static bool save_contexts(const struct dotnet *dotnet, const struct recording *recording, const char *name, char **path,
                          struct error *error)
{
    free(*path);
    *path = NULL;
    if (!recording_holds_contexts(recording))
        return true;
    char *merged = must_format("%s/%s", dotnet->directory, name);
    struct inputs inputs = {0};
    struct merge_counts counts;
    bool saved = inputs_add(&inputs, recording->directory, error) &&
                 merge_collections(&inputs, merged, &(struct merge_options){.dedup = DEDUP_IDENTITY}, &counts, error);
    inputs_free(&inputs);
    if (saved && counts.saved > 0)
        *path = merged;
    else
        free(merged);
    return saved;
}

static bool keep_allowed(struct dotnet *dotnet, const struct recording *recording, struct string_table *methods,
                         struct error *error)
{
    struct kept_evidence *kept = &dotnet->target.evidence;
    const struct process_facts *process = process_at_work(recording);
    free(kept->jit);
    kept->jit = must_duplicate(dotnet->launch.jit ? dotnet->launch.jit : process ? process->jit_path : "");
    free((void *)dotnet->target.switches);
    dotnet->target.switches = dotnet_switches(kept->jit);
    return save_contexts(dotnet, recording, "allowed.mch", &kept->allowed, error) &&
           (!kept->allowed || dotnet_name_methods(kept->allowed, methods, &dotnet->names, error));
}

static bool keep_evidence(struct dotnet *dotnet, const struct recording *recording, enum evidence evidence,
                          struct string_table *methods, struct error *error)
{
    if (evidence != EVIDENCE_REFUSED)
        return evidence == EVIDENCE_NONE || keep_allowed(dotnet, recording, methods, error);
    char **refused = &dotnet->target.evidence.refused;
    // A method whose precompiled code is refused gets a context, and so a name.
    return save_contexts(dotnet, recording, "refused.mch", refused, error) &&
           (dotnet->code != CODE_PRECOMPILED || !*refused ||
            dotnet_name_methods(*refused, methods, &dotnet->names, error));
}

static bool run(struct target *target, const struct run_plan *plan, struct string_table *methods, struct trial *trial,
                struct observation *seen, struct error *error)
{
    struct dotnet *dotnet = (struct dotnet *)target;
    struct recording recording;
    if (!recording_create(&recording, dotnet->directory, error))
        return false;
    char *events = must_format("%s/events", recording.directory);
    struct text_list environment = trial_environment(dotnet, plan, &recording, events);
    struct launch_settings settings = dotnet->launch;
    settings.allow_list = plan->allow_list;
    AUTO_FREE_BY(text_list_free) struct text_list words = way_in_command(&settings, plan->rules->command);
    struct trial_rules rules = *plan->rules;
    rules.command = words.items;
    bool ran = trial_run(&rules, &(struct trial_setup){.environment = environment.items}, trial, error) &&
               recording_end(&recording, error) &&
               (trial->outcome == TRIAL_INTERRUPTED ||
                ((!dotnet->launch.runtime || runtime_was_used(dotnet->launch.runtime, &recording, error)) &&
                 compiled_anew(dotnet, &recording, error))) &&
               observe_processes(&recording, seen, error) && read_events(dotnet, events, methods, seen, error);
    suspect_open_compiles(&recording, methods, seen);
    if (ran && trial->was_killed)
        blame_unfinished(&recording, methods, seen);
    // Only a failing run's contexts show the fault.
    if (ran && (plan->evidence != EVIDENCE_ALLOWED || trial->outcome == TRIAL_FAILED))
        ran = keep_evidence(dotnet, &recording, plan->evidence, methods, error);
    text_list_free(&environment);
    free(events);
    recording_remove(&recording);
    recording_free(&recording);
    return ran;
}

static void free_dotnet(struct target *target)
{
    struct dotnet *dotnet = (struct dotnet *)target;
    free((void *)dotnet->launch.shim);
    free((void *)target->switches);
    free(dotnet->target.evidence.allowed);
    free(dotnet->target.evidence.refused);
    free(dotnet->target.evidence.jit);
    string_table_free(&dotnet->names);
    free(dotnet);
}

struct target *dotnet_target(const char *directory, const struct dotnet_settings *settings, struct error *error)
{
    char *shim = launch_find_shim(error);
    if (!shim)
        return NULL;
    const char *precompiled = jit_environment_value("ReadyToRun");
    bool can_fall_back = settings->code == CODE_JITTED && !(precompiled && strcmp(precompiled, "0") == 0);
    struct dotnet *dotnet = must_allocate(1, sizeof *dotnet);
    *dotnet = (struct dotnet){
        .target = {run, free_dotnet, .fallbacks = can_fall_back ? fallbacks : &fallbacks[COUNT_OF(fallbacks) - 1],
                   .has_good_jit = settings->good_jit != NULL && settings->code != CODE_PRECOMPILED},
        .directory = directory,
        .launch = {.shim = shim,
                   .runtime = settings->runtime,
                   .aot = settings->code == CODE_AOT || settings->code == CODE_SELF_JUMPS,
                   .jit = settings->jit,
                   .good_jit = settings->good_jit},
        .code = settings->code,
    };
    return &dotnet->target;
}
