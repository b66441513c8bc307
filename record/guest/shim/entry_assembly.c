// Names the program. The runtime has not loaded it when the JIT starts, so this follows the rules of the .NET host.
#include <stdio.h>
#include <stdlib.h>

#include "record/guest/shim/shim.h"
#include "shared/base/path.h"

static char *assembly_extension(const char *path)
{
    char *dot = strrchr(path, '.');
    return dot != NULL && (strcasecmp(dot, ".dll") == 0 || strcasecmp(dot, ".exe") == 0) ? dot : NULL;
}

struct command_line {
    bool is_at_value;
    char *assembly;
};

// In `dotnet [exec] [--option value]... WORD`, WORD is an assembly or else a command of the SDK.
static bool seek_assembly(const char *word, void *state)
{
    struct command_line *line = state;
    bool is_passed_over = line->is_at_value || word[0] == '-' || strcmp(word, "exec") == 0;
    line->is_at_value = !line->is_at_value && word[0] == '-';
    if (!is_passed_over && assembly_extension(word) != NULL && (line->assembly = strdup(word)) != NULL)
        path_use_slashes(line->assembly);
    return is_passed_over;
}

// An SDK's folder is the one with dotnet.dll in it.
static bool lies_in_sdk(const char *path)
{
    const char *sdks = strstr(path, "/sdk/");
    for (; sdks != NULL; sdks = strstr(sdks + 1, "/sdk/")) {
        const char *version = sdks + strlen("/sdk/");
        const char *version_end = version + strcspn(version, "/");
        char marker[PATH_MAX];
        snprintf(marker, sizeof marker, "%.*s/dotnet.dll", (int)(version_end - path), path);
        if (system_file_exists(marker))
            return true;
    }
    return false;
}

void entry_assembly_find(struct entry_assembly *entry)
{
    char *path = process_program();
    size_t suffix = strlen(PROGRAM_SUFFIX);
    if (path != NULL && strlen(path) > suffix && strcasecmp(path + strlen(path) - suffix, PROGRAM_SUFFIX) == 0)
        path[strlen(path) - suffix] = '\0';
    const char *name = path != NULL ? path_file_name(path) : "";
    if (strcmp(name, "dotnet") == 0) {
        free(path);
        struct command_line line = {0};
        process_visit_arguments(seek_assembly, &line);
        path = line.assembly;
        name = "dotnet";
        entry->is_sdk = path == NULL;
        if (path != NULL) {
            *assembly_extension(path) = '\0';
            name = path_file_name(path);
        }
    }
    snprintf(entry->name, sizeof entry->name, "%s", name);
    entry->host = strcmp(name, "crossgen2") == 0 ? HOST_CROSSGEN2 : strcmp(name, "ilc") == 0 ? HOST_ILC : HOST_RUNTIME;
    if (path != NULL)
        entry->is_sdk = entry->host == HOST_RUNTIME && lies_in_sdk(path);
    free(path);
}
