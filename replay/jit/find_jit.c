#include "replay/jit/find_jit.h"

#include "replay/jit/installed_jits.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/files.h"

enum criterion {
    SAME_BUILD,
    SAME_RELEASE,
    SAME_GUID,
};

static bool meets(const struct installed_jit *jit, const struct jit_need *need, enum criterion criterion)
{
    struct guid guid;
    switch (criterion) {
    case SAME_BUILD:
        return need->recorder.build_id[0] != '\0' && strcmp(jit->build.build_id, need->recorder.build_id) == 0;
    case SAME_RELEASE:
        return strcasecmp(jit->release, need->recorder.version) == 0;
    default:
        return jit_probe(jit->path, &guid) == PROBE_LOADED && guid_equal(&guid, &need->guid);
    }
}

// The newest that meets it, or NULL.
static char *find_installed(const struct jit_need *need, enum criterion criterion)
{
    struct installed_jits jits = installed_jits_for(need->target);
    char *path = NULL;
    for (size_t i = 0; i < jits.count && path == NULL; i++) {
        if (meets(&jits.items[i], need, criterion))
            path = must_duplicate(jits.items[i].path);
    }
    installed_jits_free(&jits);
    return path;
}

static char *locate_version(const char *version, struct origin target, notify_function *notify, struct error *error)
{
    struct jit_need need = {.target = target};
    strncpy(need.recorder.version, version, sizeof need.recorder.version - 1);
    char *path = find_installed(&need, SAME_RELEASE);
    if (path != NULL)
        return path;
    bool is_native = target_is_native(target);
    const char *pack = is_native ? RUNTIME_PACK : CROSSGEN_PACK;
    char *library = is_native ? must_duplicate(JIT_LIBRARY_NAME) : target_cross_library(target);
    struct error cause;
    error_set(&cause, "%s has no %s", pack, library);
    char *folder = nuget_package(pack, version, notify, &cause);
    if (folder != NULL)
        path = find_installed(&need, SAME_RELEASE);
    free(folder);
    if (path == NULL)
        error_set(error, "cannot fetch the JIT of .NET %s: %.600s\nInstall %s %s, or give the path of its %s", version,
                  cause.text, is_native ? "the .NET runtime" : "the package " CROSSGEN_PACK, version, library);
    free(library);
    return path;
}

// The newest on the feeds. Without them, the newest that is here will do.
static char *locate_major(const char *major, struct origin target, notify_function *notify, struct error *error)
{
    struct error cause = {0};
    free(nuget_package(target_is_native(target) ? RUNTIME_PACK : CROSSGEN_PACK, major, notify, &cause));
    AUTO_FREE_BY(installed_jits_free) struct installed_jits jits = installed_jits_for(target);
    LIST_EACH (jit, jits)
        if (version_major(jit->release) == version_major(major))
            return must_duplicate(jit->path);
    error_set(error, "cannot fetch a JIT of .NET %s: %.600s", major, cause.text);
    return NULL;
}

// A build of the runtime has the JITs for other targets beside its own.
static char *library_in_folder(const char *folder, struct origin target)
{
    char *name = target_cross_library(target);
    char *own = must_format("%s/" JIT_LIBRARY_NAME, folder);
    char *cross = must_format("%s/%s", folder, name);
    bool takes_own = !system_file_exists(cross) || (target_is_native(target) && system_file_exists(own));
    free(name);
    free(takes_own ? cross : own);
    return takes_own ? own : cross;
}

static char *locate(const char *name, struct origin target, notify_function *notify, struct error *error)
{
    char *library = path_is_folder(name) ? library_in_folder(name, target) : must_duplicate(name);
    char *path = path_whole(library);
    // A folder such as a report's may well be named after a version.
    if (path == NULL && version_is_exact(name))
        path = locate_version(name, target, notify, error);
    else if (path == NULL && version_is_major(name))
        path = locate_major(name, target, notify, error);
    else if (path == NULL)
        error_errno(error, "cannot find the JIT (a library, its folder, or a version such as 10.0.0): %s", library);
    free(library);
    return path;
}

char *jit_locate(const char *name, notify_function *notify, struct error *error)
{
    return locate(name, target_native(), notify, error);
}

static bool take(struct chosen_jit *chosen, char *path, const char *reason)
{
    chosen->path = path;
    chosen->reason = reason;
    return path != NULL;
}

static bool find_default(struct chosen_jit *chosen, const struct jit_need *need, notify_function *notify,
                         struct error *error)
{
    static const char release[] = "the release that made the recording";
    static const char newest[] = "the newest with the recording's GUID, as the build that made it is not installed";
    const struct interface_layout *layout = layout_for_guid(&need->guid);
    char guid[GUID_TEXT_SIZE];
    char target[TARGET_TEXT_SIZE];
    error_set(error, "no installed JIT is of %s (JIT-EE GUID %s) for %s: install that runtime, or name a JIT",
              layout != NULL ? layout->name : "the recording's version", guid_format(&need->guid, guid),
              origin_target(need->target, target));
    // Another machine's JIT, or an AOT compiler's, is seldom here as the same file.
    bool is_from_here = target_is_native(need->target) && need->target.host == HOST_RUNTIME;
    const char *version = need->recorder.version;
    return take(chosen, find_installed(need, SAME_BUILD), "the build that made the recording") ||
           (is_from_here && take(chosen, find_installed(need, SAME_GUID), newest)) ||
           (version_is_exact(version) && layout != NULL && strtoul(version, NULL, 10) == layout->major &&
            take(chosen, locate_version(version, need->target, notify, error), release)) ||
           (!is_from_here && take(chosen, find_installed(need, SAME_GUID), newest));
}

bool jit_find(struct chosen_jit *chosen, const struct jit_need *need, notify_function *notify, struct error *error)
{
    if (chosen->name != NULL)
        return take(chosen, locate(chosen->name, need != NULL ? need->target : target_native(), notify, error), NULL);
    if (need != NULL)
        return find_default(chosen, need, notify, error);
    struct installed_jits jits = installed_jits_find();
    struct guid guid;
    for (size_t i = 0; i < jits.count && chosen->path == NULL; i++) {
        if (jit_probe(jits.items[i].path, &guid) == PROBE_LOADED && layout_for_guid(&guid) != NULL)
            take(chosen, must_duplicate(jits.items[i].path), "the newest installed");
    }
    installed_jits_free(&jits);
    return chosen->path != NULL ||
           error_set(error, "no installed JIT is of a version that jitrr replays: install .NET, or name a JIT");
}
