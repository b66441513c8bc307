#include "replay/jit/target.h"

#include <stdio.h>

#include "shared/base/system.h"
#include "shared/dotnet/nuget.h"
#include "shared/support/memory.h"

struct origin target_native(void)
{
    return (struct origin){.architecture =
                               strcmp(HOST_ARCHITECTURE, "arm64") == 0 ? ARCHITECTURE_ARM64 : ARCHITECTURE_X64,
                           .system = THIS_SYSTEM};
}

bool target_is_native(struct origin target)
{
    return target.system == THIS_SYSTEM && target.architecture == target_native().architecture;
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
    return must_format(LIBRARY_PREFIX "clrjit_%s_%s_%s" LIBRARY_SUFFIX, is_arm ? "universal" : system_family(target),
                       architecture_name(target.architecture), HOST_ARCHITECTURE);
}

bool target_is_of_other_system(const char *library_target)
{
    const char *other = THIS_SYSTEM == SYSTEM_WINDOWS ? "unix-" : "win-";
    return strncmp(library_target, other, strlen(other)) == 0;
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
