// The shim is one of a runtime's profilers. crossgen2 and ilc have none, and take it as their JIT.
#include "record/launch/launch.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/files.h"
#include "shared/support/windows/spawn.h"

#define LIST_VARIABLE "CORECLR_NOTIFICATION_PROFILERS"
#define SWITCH "CORECLR_ENABLE_NOTIFICATION_PROFILERS"
// As in the shim. Without the semicolon some runtimes load nothing.
#define ENTRY "%s={6A697472-7200-4000-8000-000000000000};"
#define MSBUILD_IMPORTS "CustomAfterDirectoryBuildTargets"

const struct way_in way_in = {LIST_VARIABLE, ';', "powershell",
                              "The command must let " LIST_VARIABLE " reach it, and must not turn diagnostics off, as "
                              "DOTNET_EnableDiagnostics=0 does."};

bool way_in_takes_path(const char *shim, struct error *error)
{
    return (path_is_absolute(shim) && strpbrk(shim, ";=") == NULL) ||
           error_set(error, "an absolute path with no ';' or '=', which " LIST_VARIABLE " cannot hold");
}

char *launch_find_shim(struct error *error)
{
    char *shim = launch_find_installed(SHIM_FILE_NAME, error);
    if (shim == NULL || way_in_takes_path(shim, error))
        return shim;
    error_set(error, LIST_VARIABLE " cannot hold the ';' or '=' in %s; move jitrr to another folder", shim);
    free(shim);
    return NULL;
}

// An enclosing recording's entry is dropped.
static void add_to_list(struct text_list *environment, const char *name, const char *others, const char *entry)
{
    AUTO_FREE_BY(text_list_free) struct text_list entries = {0};
    AUTO_FREE_BY(buffer_free) struct buffer list = {0};
    text_list_add_parts(&entries, others, ";");
    LIST_EACH (other, entries)
        if (strncmp(path_name(*other), "jitrr-", strlen("jitrr-")) != 0)
            buffer_printf(&list, "%s;", *other);
    buffer_printf(&list, "%s", entry);
    environment_set(environment, name, buffer_text(&list));
}

void way_in_open(struct text_list *environment, const struct launch_settings *settings)
{
    if (settings->aot) {
        AUTO_FREE char *folder = path_folder(settings->shim);
        AUTO_FREE char *targets = must_format("%sjitrr-aot.targets", folder);
        add_to_list(environment, MSBUILD_IMPORTS, environment_get(environment, MSBUILD_IMPORTS), targets);
        return;
    }
    AUTO_FREE char *entry = must_format(ENTRY, settings->shim);
    path_use_backslashes(entry);
    const char *enabled = environment_get(environment, SWITCH);
    bool are_others_on = enabled != NULL && strtol(enabled, NULL, 16) != 0;
    // That one hides the other.
    const char *name = environment_get(environment, LIST_VARIABLE "_64") != NULL ? LIST_VARIABLE "_64" : LIST_VARIABLE;
    add_to_list(environment, name, are_others_on ? environment_get(environment, name) : NULL, entry);
    environment_set(environment, SWITCH, "1");
    if (settings->jit != NULL)
        environment_set(environment, VARIABLE_NO_CONFIG_CACHE, "1");
}

void way_in_describe(struct text_list *environment, const struct launch_settings *settings)
{
    way_in_open(environment, settings);
}

const char *way_in_obstacle(const struct text_list *environment)
{
    static const char *const names[] = {"DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Profiler",
                                        "COMPlus_EnableDiagnostics", "COMPlus_EnableDiagnostics_Profiler"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = environment_get(environment, names[i]);
        if (value != NULL && value[0] == '0' && strtol(value, NULL, 16) == 0)
            return names[i];
    }
    return NULL;
}

static bool names_program(const char *word, const char *name)
{
    AUTO_FREE char *bare = word != NULL ? path_with_suffix(word, "") : NULL;
    return bare != NULL && strcasecmp(path_name(bare), name) == 0;
}

// The assembly in `dotnet [exec] [--option value]... APP.dll`, or NULL.
static const char *hosted_app(char *const *command)
{
    if (!names_program(*command++, "dotnet"))
        return NULL;
    command += *command != NULL && strcmp(*command, "exec") == 0;
    while (*command != NULL && (*command)[0] == '-' && command[1] != NULL)
        command += 2;
    return *command != NULL && (path_ends_with(*command, ".dll") || path_ends_with(*command, ".exe")) ? *command : NULL;
}

struct text_list way_in_command(const struct launch_settings *settings, char *const *command)
{
    const char *app = hosted_app(command);
    struct text_list words = {0};
    // An app's own launcher obeys DOTNET_ROOT, but `dotnet` takes only the runtimes beside it.
    text_list_add(&words, settings->runtime != NULL && app != NULL ? settings->runtime->host : command[0]);
    text_list_add_all(&words, command + 1);
    app = app != NULL ? app : command[0];
    if (settings->aot && (names_program(app, "ilc") || names_program(app, "crossgen2")))
        text_list_printf(&words, "--jitpath:%s", settings->shim);
    if (settings->aot && settings->allow_list != NULL && names_program(app, "ilc"))
        text_list_add(&words, "--noscan");
    return words;
}
