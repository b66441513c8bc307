// The JIT in FAULTY_JIT_REAL, but for its second compile, in which it does what FAULTY_JIT_ACTION says.
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "shared/interface/jit.h"

static HMODULE library;
static struct jit_compiler_vtable real;

static uint32_t compile_method(struct jit_compiler *self, struct jit_info *info, struct method_info *method,
                               uint32_t flags, uint8_t **entry, uint32_t *size)
{
    static int count;
    uint32_t result = real.compile_method(self, info, method, flags, entry, size);
    const char *action = ++count == 2 ? getenv("FAULTY_JIT_ACTION") : "";
    if (strcmp(action, "segv") == 0)
        *(volatile int *)NULL = 0; // NOLINT(clang-analyzer-core.NullDereference)
    if (strcmp(action, "abort") == 0)
        abort();
    if (strcmp(action, "hang") == 0)
        Sleep(INFINITE);
    return result;
}

__declspec(dllexport) void jitStartup(struct jit_host *host)
{
    library = LoadLibraryA(getenv("FAULTY_JIT_REAL"));
    ((void (*)(struct jit_host *))(void *)GetProcAddress(library, "jitStartup"))(host);
}

__declspec(dllexport) struct jit_compiler *getJit(void)
{
    static struct jit_compiler_vtable changed;
    struct jit_compiler *jit = ((struct jit_compiler * (*)(void))(void *)GetProcAddress(library, "getJit"))();
    if (jit->vt != &changed) {
        changed = real = *jit->vt;
        changed.compile_method = compile_method;
        jit->vt = &changed;
    }
    return jit;
}
