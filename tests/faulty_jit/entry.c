#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "tests/faulty_jit/faulty_jit.h"

#define EXPORT __attribute__((visibility("default")))
#define RESULT_INTERNAL_ERROR 0x80000003u

EXPORT const char jitBuildString[] = "RyuJIT built by Clang 20.1.8 targeting unix-x64 (without native PGO)";

static void *library;
static atomic_ulong matches;

// A copy, because a JIT keeps its options in globals and the other side of a diff may be the real one itself.
static void *load_copy(const char *path)
{
    int original = open(path, O_RDONLY | O_CLOEXEC);
    if (original < 0)
        return NULL;
    // It stays open, so that the next copy gets another name.
    int copy = memfd_create("real-jit", MFD_CLOEXEC);
    while (sendfile(copy, original, NULL, 1 << 30) > 0)
        continue;
    close(original);
    // Not /proc/self, which a debugger would read as its own.
    char name[48];
    snprintf(name, sizeof name, "/proc/%d/fd/%d", getpid(), copy);
    return dlopen(name, RTLD_NOW);
}

static void *real_symbol(const char *name)
{
    const char *path = getenv("FAULTY_JIT_REAL");
    if (library == NULL && (path == NULL || (library = load_copy(path)) == NULL)) {
        fputs("faulty JIT: FAULTY_JIT_REAL does not name a JIT that loads\n", stderr);
        abort();
    }
    return dlsym(library, name);
}

static struct jit_compiler *real_jit(void)
{
    return ((struct jit_compiler * (*)(void)) real_symbol("getJit"))();
}

static bool is_chosen(struct jit_info *info, method_handle method)
{
    if (settings.action == ACTION_NONE ||
        (settings.method[0] != '\0' && !method_matches(info, method, settings.method)))
        return false;
    return settings.nth == 0 || ++matches == settings.nth;
}

static uint32_t compile_method(struct jit_compiler *self, struct jit_info *info, struct method_info *method,
                               uint32_t flags, uint8_t **entry, uint32_t *size)
{
    (void)self;
    struct proxy proxy = {.outer = {proxy_vtable()}, .inner = info, .method = method->method};
    if (is_chosen(info, method->method))
        proxy.action = settings.action;
    if (proxy.action == ACTION_ERROR)
        return RESULT_INTERNAL_ERROR;
    struct jit_compiler *jit = real_jit();
    uint32_t result = settings.checked ? checked_compile(&proxy, jit, method, flags, entry, size)
                                       : jit->vt->compile_method(jit, &proxy.outer, method, flags, entry, size);
    faults_finish(&proxy);
    return result;
}

static void process_shutdown_work(struct jit_compiler *self, struct jit_info *info)
{
    (void)self;
    real_jit()->vt->process_shutdown_work(real_jit(), info);
}

static void get_version_identifier(struct jit_compiler *self, struct guid *guid)
{
    (void)self;
    real_jit()->vt->get_version_identifier(real_jit(), guid);
    if (settings.other_guid)
        guid->bytes[sizeof guid->bytes - 1] ^= 0xff;
}

static void set_target_os(struct jit_compiler *self, uint32_t os)
{
    (void)self;
    real_jit()->vt->set_target_os(real_jit(), os);
}

EXPORT void jitStartup(struct jit_host *host)
{
    settings_read(host);
    ((void (*)(struct jit_host *))real_symbol("jitStartup"))(host);
}

EXPORT struct jit_compiler *getJit(void)
{
    static const struct jit_compiler_vtable vtable = {
        compile_method,
        process_shutdown_work,
        get_version_identifier,
        set_target_os,
    };
    static struct jit_compiler wrapper = {&vtable};
    return real_jit() != NULL ? &wrapper : NULL;
}
