// The way in. A stock runtime loads only the libclrjit.so beside it, so that one dlopen is answered with the shim.
#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "record/guest/shim/shim.h"
#include "record/guest/shim/status.h"
#include "shared/base/jit_build.h"

#define RUNTIME_LIBRARY_NAME "libcoreclr.so"

typedef void *dlopen_function(const char *path, int mode);

static atomic_bool awaits_alternate;
static atomic_bool jit_was_asked_for;

__attribute__((constructor)) static void enter_single_file_app(void)
{
    if (!single_file_detect())
        return;
    single_file_drop_inherited_request();
    if (!status_open())
        return;
    jit_was_asked_for = true;
    struct guid guid;
    struct error error;
    awaits_alternate = single_file_ask_for_alternate(&guid, &error);
    if (awaits_alternate)
        pose_as_linked_jit(&guid);
    else
        status_not_recorded(error.text);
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

static bool takes_over(const char *path)
{
    const char *name = basename(path);
    if (strcmp(name, RUNTIME_LIBRARY_NAME) == 0 && !single_file_detect())
        single_file_drop_inherited_request();
    if (strcmp(name, JIT_LIBRARY_NAME) != 0)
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

__attribute__((visibility("default"))) void *dlopen(const char *file, int mode)
{
    static dlopen_function *_Atomic next;
    if (next == NULL)
        next = (dlopen_function *)dlsym(RTLD_NEXT, "dlopen");
    // A tail call, so that the loader sees the real caller and searches its RPATH.
    return next(redirect(file), mode);
}
