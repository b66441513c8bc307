#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/faulty_jit/faulty_jit.h"

#define RESULT_INTERNAL_ERROR 0x80000003u

static void *library;
static atomic_ulong matches;

static void *real_symbol(const char *name)
{
    const char *path = getenv("FAULTY_JIT_REAL");
    if (library == NULL && (path == NULL || (library = load_copy(path)) == NULL)) {
        fputs("faulty JIT: FAULTY_JIT_REAL does not name a JIT that loads\n", stderr);
        abort();
    }
    return symbol_of(library, name);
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

EXPORTED void jitStartup(struct jit_host *host)
{
    settings_read(host);
    ((void (*)(struct jit_host *))real_symbol("jitStartup"))(host);
}

EXPORTED struct jit_compiler *getJit(void)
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
