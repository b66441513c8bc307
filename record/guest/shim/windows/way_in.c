// The way in. A runtime loads its profilers before its JIT. So the shim poses as one, takes over the runtime's loading
// of clrjit.dll, and withdraws. crossgen2 and ilc have no profilers, and are given the shim with --jitpath.
#include <stdlib.h>

#include "record/guest/sampler/sampler.h"
#include "record/guest/shim/shim.h"
#include "record/guest/shim/status.h"
#include "record/guest/shim/windows/compiler_jit.h"
#include "record/guest/shim/windows/imports.h"
#include "shared/base/jit_build.h"
#include "shared/base/path.h"

// The runtime logs no error for it.
#define PROFILER_CANCELS ((int32_t)0x80131375)

// The class that brings the shim in. Any other is the profiler of precompiled.c.
static const GUID way_in = {0x6a697472, 0x7200, 0x4000, {0x80, 0, 0, 0, 0, 0, 0, 0}};

static HMODULE shim;
static bool is_single_file;
static atomic_bool awaits_alternate;
static atomic_bool jit_was_asked_for;
static __typeof__(LoadLibraryExW) *next_load_library;

// The library's own destructors run when the other threads are already dead, in the middle of whatever they did.
static void finish(void)
{
    static atomic_bool has_finished;
    if (!atomic_exchange(&has_finished, true)) {
        sampler_stop();
        compiles_finish();
    }
}

static void WINAPI exit_process(UINT status)
{
    finish();
    ExitProcess(status);
}

static void move_in(HMODULE host)
{
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (void *)&shim, &shim);
    import_replace(host, "ExitProcess", (void *)exit_process);
    // The program's C library is not the shim's.
    HMODULE c_library = GetModuleHandleW(L"ucrtbase.dll");
    int (*at_exit)(void (*)(void)) = c_library != NULL ? library_symbol(c_library, "_crt_atexit") : NULL;
    if (at_exit != NULL)
        at_exit(finish);
}

static bool takes_over(const char *path)
{
    if (strcasecmp(path_file_name(path), JIT_LIBRARY_NAME) != 0)
        return false;
    return atomic_exchange(&awaits_alternate, false) ||
           (!atomic_exchange(&jit_was_asked_for, true) && status_open() && pose_as_library(path));
}

static HMODULE WINAPI load_library(const wchar_t *name, HANDLE file, DWORD flags)
{
    char path[PATH_MAX];
    bool may_take_over = awaits_alternate || !jit_was_asked_for;
    return may_take_over && name != NULL && win32_plain_path(path, name) && takes_over(path)
               ? shim
               : next_load_library(name, file, flags);
}

static void enter_runtime(HMODULE runtime)
{
    // For another thread that loads a library this very moment.
    next_load_library = LoadLibraryExW;
    void *next = import_replace(runtime, "LoadLibraryExW", (void *)load_library);
    if (next == NULL) {
        if (status_open())
            status_not_recorded("its runtime does not load the JIT in a way that jitrr knows");
        return;
    }
    next_load_library = (__typeof__(LoadLibraryExW) *)next;
    move_in(runtime);
    is_single_file = runtime == GetModuleHandleW(NULL);
    jit_was_asked_for = is_single_file || process_variable(VARIABLE_AOT) != NULL;
    if (is_single_file)
        awaits_alternate = single_file_enter();
    else
        single_file_drop_inherited_request();
}

// NOLINTNEXTLINE(readability-identifier-naming)
EXPORTED int32_t DllGetClassObject(const GUID *class, const GUID *id, void **result)
{
    (void)id;
    bool is_way_in = memcmp(class, &way_in, sizeof way_in) == 0;
    *result = is_way_in ? NULL : precompiled_profiler_factory();
    if (is_way_in && shim == NULL)
        enter_runtime((HMODULE)library_base(__builtin_return_address(0)));
    return is_way_in ? PROFILER_CANCELS : 0;
}

bool pose_as_chosen_jit(void)
{
    move_in(GetModuleHandleW(NULL));
    char path[PATH_MAX];
    if (!compiler_find_jit(path)) {
        process_complain("jitrr: the shim serves as the JIT of crossgen2 and ilc only, and finds no ", path, "");
        return false;
    }
    bool is_recorded = status_open();
    return pose_as_library(path) && is_recorded;
}

bool single_file_detect(void)
{
    return is_single_file;
}

bool single_file_search(bool (*visit)(struct span constants, void *state), void *state)
{
    HMODULE program = GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers = win32_module_headers(program);
    const IMAGE_SECTION_HEADER *sections = IMAGE_FIRST_SECTION(headers);
    for (size_t i = 0; i < headers->FileHeader.NumberOfSections; i++)
        if (memcmp(sections[i].Name, ".rdata", sizeof ".rdata") == 0)
            return visit((struct span){(uint8_t *)program + sections[i].VirtualAddress, sections[i].Misc.VirtualSize},
                         state);
    return false;
}
