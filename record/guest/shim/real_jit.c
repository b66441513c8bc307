#include <dlfcn.h>
#include <link.h>

#include "record/guest/shim/shim.h"

bool real_jit_load(struct real_jit *jit, const char *path, struct error *error)
{
    void *library = dlopen(path, RTLD_LAZY);
    struct link_map *loaded;
    if (library == NULL || dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) != 0)
        return error_set(error, "cannot load the JIT: %s", dlerror());
    jit->path = loaded->l_name;
    jit->startup = (void (*)(struct jit_host *))dlsym(library, "jitStartup");
    jit->get_compiler = (struct jit_compiler * (*)(void)) dlsym(library, "getJit");
    if (jit->startup == NULL || jit->get_compiler == NULL)
        return error_set(error, "%s is not a JIT: it lacks jitStartup or getJit", path);
    return true;
}

void real_jit_start(struct real_jit *jit, struct jit_host *host)
{
    jit->startup(host);
    jit->compiler = jit->get_compiler();
    if (jit->compiler != NULL)
        jit->compiler->vt->get_version_identifier(jit->compiler, &jit->guid);
}
