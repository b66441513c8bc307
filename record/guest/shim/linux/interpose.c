// The way in. A stock runtime loads only the libclrjit.so beside it, and crossgen2 and ilc a libclrjit_TARGET.so of
// their own, so that dlopen is answered with the shim.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "record/guest/sampler/sampler.h"
#include "record/guest/shim/linux/chosen_runtime.h"
#include "record/guest/shim/shim.h"
#include "record/guest/shim/status.h"
#include "shared/base/jit_build.h"
#include "shared/base/path.h"

#define RUNTIME_LIBRARY_NAME "libcoreclr.so"

// The loader searches the RUNPATH of whoever called dlopen, so the hook must leave no frame, in any kind of build.
#if __has_attribute(musttail)
#define MAKES_TAIL_CALL
#define TAIL_CALL __attribute__((musttail))
#else
#define MAKES_TAIL_CALL __attribute__((optimize("O2", "optimize-sibling-calls")))
#define TAIL_CALL
#endif

typedef void *dlopen_function(const char *path, int mode);

static atomic_bool awaits_alternate;
static atomic_bool jit_was_asked_for;

__attribute__((constructor)) static void enter_single_file_app(void)
{
    if (!single_file_detect())
        return;
    jit_was_asked_for = getenv(VARIABLE_AOT) == NULL;
    awaits_alternate = single_file_enter();
}

__attribute__((destructor)) static void leave(void)
{
    sampler_finish();
    compiles_finish();
}

// A replayer loads JITs too, and is left alone.
static bool runtime_is_loaded_from(const char *folder, size_t length)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s" RUNTIME_LIBRARY_NAME, (int)length, folder);
    void *runtime = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (runtime != NULL)
        dlclose(runtime);
    return runtime != NULL;
}

// The compilers load their JIT again for each function that they import from it.
static bool takes_over_compiler(const char *asked)
{
    static char *_Atomic taken;
    if (taken != NULL)
        return strcmp(asked, taken) == 0;
    // The ilc of .NET 8 gives a bare name, which the loader would find beside it through its RUNPATH.
    char program[PATH_MAX] = "";
    if (strchr(asked, '/') == NULL && realpath("/proc/self/exe", program) == NULL)
        return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(path_file_name(program) - program), program, asked);
    struct entry_assembly entry;
    entry_assembly_find(&entry);
    if (entry.host == HOST_RUNTIME || access(path, F_OK) != 0 || atomic_exchange(&jit_was_asked_for, true) ||
        !status_open() || !pose_as_library(path))
        return false;
    taken = strdup(asked);
    return true;
}

static bool takes_over(const char *path)
{
    // For [DllImport("jitrr-shim")]. musl does not know a preloaded library by its name.
    if (strcmp(path, SHIM_FILE_NAME) == 0)
        return true;
    const char *name = path_file_name(path);
    if (strcmp(name, RUNTIME_LIBRARY_NAME) == 0)
        chosen_runtime_note_start();
    if (strcmp(name, RUNTIME_LIBRARY_NAME) == 0 && !single_file_detect())
        single_file_drop_inherited_request();
    if (strncmp(name, CROSS_JIT_PREFIX, strlen(CROSS_JIT_PREFIX)) == 0)
        return getenv(VARIABLE_AOT) != NULL && takes_over_compiler(path);
    if (strcmp(name, JIT_LIBRARY_NAME) != 0 || getenv(VARIABLE_AOT) != NULL)
        return false;
    if (atomic_exchange(&awaits_alternate, false))
        return true;
    return runtime_is_loaded_from(path, (size_t)(name - path)) && !atomic_exchange(&jit_was_asked_for, true) &&
           status_open() && pose_as_library(path);
}

__attribute__((noinline)) static const char *redirect(const char *path)
{
    Dl_info shim;
    return path != NULL && takes_over(path) && dladdr(&awaits_alternate, &shim) != 0 ? shim.dli_fname : path;
}

EXPORTED MAKES_TAIL_CALL void *dlopen(const char *file, int mode)
{
    static dlopen_function *_Atomic next;
    if (next == NULL)
        next = (dlopen_function *)dlsym(RTLD_NEXT, "dlopen");
    dlopen_function *real = next;
    TAIL_CALL return real(redirect(file), mode);
}

// Here no host needs to, and the shim is then a JIT that cannot start.
bool pose_as_chosen_jit(void)
{
    return false;
}

// NOLINTNEXTLINE(readability-identifier-naming)
EXPORTED int32_t DllGetClassObject(const void *class, const void *id, void **result)
{
    (void)class;
    (void)id;
    *result = precompiled_profiler_factory();
    return 0;
}

// A program that was built with AddressSanitizer refuses to start unless that library is the first one loaded.
// NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*,readability-identifier-naming)
EXPORTED const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
