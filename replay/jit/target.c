#include "replay/jit/target.h"

#include <dlfcn.h>
#include <stdio.h>

#include "shared/dotnet/nuget.h"
#include "shared/support/memory.h"

struct origin target_native(void)
{
    return (struct origin){.architecture =
                               strcmp(HOST_ARCHITECTURE, "arm64") == 0 ? ARCHITECTURE_ARM64 : ARCHITECTURE_X64};
}

bool target_is_native(struct origin target)
{
    return target.system == SYSTEM_LINUX && target.architecture == target_native().architecture;
}

const char *architecture_name(unsigned architecture)
{
    static const char *const names[ARCHITECTURE_COUNT] = {"x64", "arm64", "x86", "arm"};
    return architecture < ARCHITECTURE_COUNT ? names[architecture] : "unknown";
}

static const char *system_family(struct origin target)
{
    return target.system == SYSTEM_WINDOWS ? "win" : "unix";
}

char *target_cross_library(struct origin target)
{
    bool is_arm = target.architecture == ARCHITECTURE_ARM64 || target.architecture == ARCHITECTURE_ARM;
    return must_format("libclrjit_%s_%s_%s.so", is_arm ? "universal" : system_family(target),
                       architecture_name(target.architecture), HOST_ARCHITECTURE);
}

void target_of_library(const char *real_path, char text[TARGET_TEXT_SIZE])
{
    void *library = dlopen(real_path, RTLD_NOW | RTLD_NOLOAD);
    const char *about = library != NULL ? dlsym(library, "jitBuildString") : NULL;
    const char *found = about != NULL ? strstr(about, " targeting ") : NULL;
    _Static_assert(TARGET_TEXT_SIZE == 16, "the width in the format");
    if (found == NULL || sscanf(found, " targeting %15s", text) != 1)
        text[0] = '\0';
}

bool target_fits(const char *library_target, struct origin target)
{
    char system[TARGET_TEXT_SIZE];
    char architecture[TARGET_TEXT_SIZE];
    if (sscanf(library_target, "%15[^-]-%15s", system, architecture) != 2)
        return true;
    const char *wanted = target.architecture == ARCHITECTURE_ARM ? "arm32" : architecture_name(target.architecture);
    return strcmp(architecture, wanted) == 0 &&
           (strcmp(system, "universal") == 0 || strcmp(system, system_family(target)) == 0);
}
