#include "replay/jit/installed_jits.h"

#include "replay/jit/find_jit.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/child.h"
#include "shared/support/files.h"

enum {
    PROBE_SECONDS = 20,
};

static bool is_listed(const struct installed_jits *jits, const char *path)
{
    LIST_EACH (jit, *jits)
        if (strcmp(jit->path, path) == 0)
            return true;
    return false;
}

static void add_jit(struct installed_jits *jits, const char *path, const char *release)
{
    struct installed_jit jit = {.path = path_whole(path)};
    if (jit.path == NULL || is_listed(jits, jit.path) || !jit_build_read(&jit.build, jit.path)) {
        free(jit.path);
        return;
    }
    jit.release = must_duplicate(release);
    size_t at = jits->count;
    LIST_ADD(*jits) = jit;
    for (; at > 0 && version_is_newer(release, jits->items[at - 1].release); at--)
        jits->items[at] = jits->items[at - 1];
    jits->items[at] = jit;
}

// Looks for BASE/RELEASES/*/INSIDE.
static void add_releases(struct installed_jits *jits, const char *base, const char *releases, const char *inside)
{
    char *folder = must_format("%s/%s", base, releases);
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    folder_list(folder, &names);
    LIST_EACH (name, names) {
        AUTO_FREE char *path = must_format("%s/%s/%s", folder, *name, inside);
        if (**name != '.')
            add_jit(jits, path, *name);
    }
    free(folder);
}

static void add_package(struct installed_jits *jits, const char *package, const char *inside)
{
    struct string_table folders = nuget_folders();
    for (size_t i = 0; i < folders.count; i++)
        add_releases(jits, folders.rows[i]->text, package, inside);
    string_table_free(&folders);
}

struct installed_jits installed_jits_find(void)
{
    static const char inside_pack[] = "runtimes/" HOST_TARGET "/native/" JIT_LIBRARY_NAME;
    struct installed_jits jits = {0};
    struct string_table roots = dotnet_roots();
    for (size_t i = 0; i < roots.count; i++) {
        add_releases(&jits, roots.rows[i]->text, "shared/" BASE_FRAMEWORK, JIT_LIBRARY_NAME);
        add_releases(&jits, roots.rows[i]->text, "packs/" RUNTIME_PACK, inside_pack);
    }
    string_table_free(&roots);
    add_package(&jits, RUNTIME_PACK_FOLDER, inside_pack);
    return jits;
}

struct installed_jits installed_jits_for(struct origin target)
{
    struct installed_jits jits = target_is_native(target) ? installed_jits_find() : (struct installed_jits){0};
    char *library = target_cross_library(target);
    char *inside_pack = must_format("tools/%s", library);
    if (!target_is_native(target) || target.host != HOST_RUNTIME)
        add_package(&jits, CROSSGEN_PACK_FOLDER, inside_pack);
    free(inside_pack);
    free(library);
    return jits;
}

void installed_jits_free(struct installed_jits *jits)
{
    LIST_EACH (jit, *jits) {
        free(jit->path);
        free(jit->release);
    }
    LIST_FREE(*jits);
}

static int write_guid(struct span path, int pipe)
{
    struct error error;
    const struct jit *jit = jit_load((const char *)path.bytes, &error);
    return jit == NULL || write(pipe, jit_guid(jit), sizeof(struct guid)) < 0;
}

enum probe jit_probe(const char *path, struct guid *guid)
{
    struct buffer answer = {0};
    int status = child_call(write_guid, (struct span){(const uint8_t *)path, strlen(path) + 1}, PROBE_SECONDS, &answer);
    bool answered = answer.size == sizeof *guid;
    if (answered)
        memcpy(guid, answer.bytes, sizeof *guid);
    buffer_free(&answer);
    return answered ? PROBE_LOADED : status_is_crash(status) ? PROBE_DIED : PROBE_REFUSED;
}
