#include "record/launch/launch.h"

#include <inttypes.h>
#include <string.h>

#include "record/control/allow_list.h"
#include "shared/dotnet/dotnet_install.h"

static void set_filter(struct text_list *environment, const struct filter_variable *variable,
                       const struct filter *filter)
{
    environment_remove_by_prefix(environment, variable->prefix);
    unsigned number = 0;
    for (size_t at = 0; filter != NULL && at < filter->size; at += strlen(filter->terms + at) + 1) {
        if (filter->terms[at] == (char)variable->kind)
            text_list_printf(environment, "%s%u=%s", variable->prefix, ++number, filter->terms + at + 1);
    }
}

void launch_record_only(struct text_list *environment, const struct text_list *assemblies)
{
    AUTO_FREE_BY(filter_free) struct filter filter = {0};
    LIST_EACH (assembly, *assemblies)
        filter_add(&filter, FILTER_ASSEMBLY, *assembly, &(struct error){0});
    for (size_t i = 0; i < COUNT_OF(filter_variables); i++) {
        if (filter_variables[i].kind == FILTER_ASSEMBLY)
            set_filter(environment, &filter_variables[i], &filter);
    }
}

static void set_number(struct text_list *environment, const char *name, uint64_t number)
{
    AUTO_FREE char *text = must_format("%" PRIu64, number);
    environment_set(environment, name, number != 0 ? text : NULL);
}

// It also removes what an enclosing recording has set.
static void apply_settings(struct text_list *environment, const struct launch_settings *settings, const char *directory)
{
    static const char *const sample_modes[] = {[SAMPLER_OFF] = NULL, [SAMPLER_ON] = "on", [SAMPLER_MANUAL] = "manual"};
    environment_set(environment, VARIABLE_DIRECTORY, directory);
    for (size_t i = 0; i < COUNT_OF(filter_variables); i++)
        set_filter(environment, &filter_variables[i], settings->filter);
    environment_set(environment, VARIABLE_THIN, settings->thin ? "1" : NULL);
    environment_set(environment, VARIABLE_LEAN, settings->lean ? "1" : NULL);
    environment_set(environment, VARIABLE_KEEP_DUPLICATES, settings->keep_duplicates ? "1" : NULL);
    environment_set(environment, VARIABLE_AOT, settings->aot ? "1" : NULL);
    environment_set(environment, VARIABLE_PRISTINE, NULL);
    environment_set(environment, VARIABLE_NO_CONTEXTS, settings->no_contexts ? "1" : NULL);
    set_number(environment, VARIABLE_MAX_SIZE, settings->max_size);
    environment_set(environment, VARIABLE_JIT, settings->jit);
    environment_set(environment, VARIABLE_GOOD_JIT, settings->good_jit);
    environment_set(environment, VARIABLE_ALLOW, settings->allow_list);
    environment_set(environment, ALLOW_MATCHES_VARIABLE, NULL);
    environment_set(environment, VARIABLE_LOG_COMPILED, settings->compiled_log);
    environment_set(environment, VARIABLE_SAMPLE, sample_modes[settings->sample]);
    set_number(environment, VARIABLE_SAMPLE_AFTER, settings->sample_after_ms);
    // A build server that was already up would start the compilers unrecorded.
    if (settings->aot) {
        environment_set(environment, "MSBUILDDISABLENODEREUSE", "1");
        environment_set(environment, "DOTNET_CLI_USE_MSBUILD_SERVER", "0");
    }
    if (settings->all_methods) {
        environment_set(environment, "DOTNET_ReadyToRun", "0");
        environment_set(environment, "DOTNET_TieredCompilation", "0");
    }
}

static void set_runtime(struct text_list *environment, const struct runtime *runtime)
{
    AUTO_FREE char *usual = runtime != NULL ? dotnet_with_sdk() : NULL;
    environment_set(environment, VARIABLE_DOTNET, runtime != NULL ? runtime->host : NULL);
    environment_set(environment, VARIABLE_USUAL_DOTNET, usual);
    environment_set(environment, VARIABLE_UNDER_DOTNET, NULL);
    if (runtime == NULL)
        return;
    environment_remove_by_prefix(environment, "DOTNET_ROOT_");
    environment_set(environment, "DOTNET_ROOT", runtime->root);
    // The root has one version to roll forward to. The SDK finds its own, and so stays on that.
    environment_set(environment, "DOTNET_ROLL_FORWARD", "Major");
}

struct text_list launch_environment(const struct launch_settings *settings, const struct recording *recording)
{
    struct text_list environment = environment_inherit();
    way_in_open(&environment, settings);
    environment_set(&environment, VARIABLE_ATTENDED, "1");
    apply_settings(&environment, settings, recording->directory);
    set_runtime(&environment, settings->runtime);
    environment_set_all(&environment, settings->variables);
    return environment;
}

struct text_list launch_variables(const struct launch_settings *settings, const char *directory)
{
    struct text_list environment = {0};
    way_in_describe(&environment, settings);
    apply_settings(&environment, settings, directory);
    return environment;
}

char *launch_find_beside(const char *folder, const char *name, struct error *error)
{
    AUTO_FREE char *program = process_program();
    if (program == NULL) {
        error_errno(error, "cannot find %s without the path of this program", name);
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    AUTO_FREE char *expected = must_format("%s/../%s/%s", program, folder, name);
    char *found = path_whole(expected);
    if (found == NULL)
        error_errno(error, "cannot find %s", expected);
    return found;
}

char *launch_find_installed(const char *name, struct error *error)
{
    return launch_find_beside("lib/jitrr", name, error);
}
