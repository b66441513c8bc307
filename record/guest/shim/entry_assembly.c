// Names the program. The runtime has not loaded it when the JIT starts, so this follows the rules of the .NET host.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "record/guest/shim/shim.h"
#include "shared/base/path.h"

static char *assembly_extension(const char *path)
{
    char *dot = strrchr(path, '.');
    return dot != NULL && (strcasecmp(dot, ".dll") == 0 || strcasecmp(dot, ".exe") == 0) ? dot : NULL;
}

// In `dotnet [exec] [--option value]... WORD`, WORD is an assembly or else a command of the SDK. The caller frees it.
static char *assembly_argument(void)
{
    FILE *arguments = fopen("/proc/self/cmdline", "re");
    if (arguments == NULL)
        return NULL;
    char *word = NULL;
    size_t capacity = 0;
    bool found = false;
    for (bool skip = true; getdelim(&word, &capacity, '\0', arguments) > 0;) {
        if (skip || strcmp(word, "exec") == 0) {
            skip = false;
        } else if (word[0] == '-') {
            skip = true;
        } else {
            found = assembly_extension(word) != NULL;
            break;
        }
    }
    fclose(arguments);
    if (found)
        return word;
    free(word);
    return NULL;
}

// An SDK's folder is the one with dotnet.dll in it.
static bool lies_in_sdk(const char *path)
{
    const char *sdks = strstr(path, "/sdk/");
    for (; sdks != NULL; sdks = strstr(sdks + 1, "/sdk/")) {
        const char *version_end = strchrnul(sdks + strlen("/sdk/"), '/');
        char marker[PATH_MAX];
        snprintf(marker, sizeof marker, "%.*s/dotnet.dll", (int)(version_end - path), path);
        if (access(marker, F_OK) == 0)
            return true;
    }
    return false;
}

void entry_assembly_find(struct entry_assembly *entry)
{
    char *path = realpath("/proc/self/exe", NULL);
    const char *name = path != NULL ? path_file_name(path) : program_invocation_short_name;
    if (strcmp(name, "dotnet") == 0) {
        free(path);
        path = assembly_argument();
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
