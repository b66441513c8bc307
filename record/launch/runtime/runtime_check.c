// Whether a command fits the chosen runtime, and kept to it.
#include "record/launch/runtime/runtime.h"
#include "shared/base/jit_build.h"
#include "shared/dotnet/dotnet_install.h"

bool runtime_takes_jit(const struct runtime *runtime, const char *jit, struct error *error)
{
    struct jit_build build;
    if (jit == NULL || !jit_build_read(&build, jit) || jit_build_is_local(&build) ||
        version_major(build.version) == version_major(runtime->version))
        return true;
    return error_set(error,
                     "%s is a JIT of .NET %s, which cannot serve .NET %s. To compare major versions, use 'jitrr diff'",
                     jit, build.version, runtime->version);
}

static bool explain_other_runtime(const struct runtime *runtime, const struct process_facts *process,
                                  struct error *error)
{
    if (strstr(process->runtime_jit, "/shared/" BASE_FRAMEWORK "/") == NULL)
        return error_set(error,
                         "%s did not run on .NET %s: it is self-contained, and so brings its own runtime. --runtime "
                         "needs a framework-dependent build",
                         process->entry_assembly, runtime->version);
    return error_set(error,
                     "%s did not run on .NET %s, but on the runtime of %s: the command, or the app's launcher, chose "
                     "that install, as setting DOTNET_ROOT does",
                     process->entry_assembly, runtime->version, process->runtime_jit);
}

bool runtime_was_used(const struct runtime *runtime, const struct recording *recording, struct error *error)
{
    size_t length = strlen(runtime->framework);
    bool used = false;
    for (size_t i = 0; i < recording->process_count; i++) {
        const struct process_facts *process = &recording->processes[i];
        if (strncmp(process->runtime_jit, runtime->framework, length) == 0 && process->runtime_jit[length] == '/')
            used = true;
        else if (!process->is_sdk)
            return explain_other_runtime(runtime, process, error);
    }
    if (!used && recording->process_count > 0)
        return error_set(error, "no app started on .NET %s: only the SDK ran, and that keeps to its own runtime",
                         runtime->version);
    return used || error_set(error, "no app started on .NET %s. One cannot if it is built for a newer .NET%s",
                             runtime->version, runtime->web_framework == NULL ? ", or needs ASP.NET Core" : "");
}
