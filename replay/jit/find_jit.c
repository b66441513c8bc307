#include "replay/jit/find_jit.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "replay/jit/installed_jits.h"
#include "shared/support/dotnet_install.h"
#include "shared/support/memory.h"
#include "shared/support/nuget.h"

static char *find_release(const char *version)
{
    struct installed_jits jits = installed_jits_find();
    char *path = NULL;
    for (size_t i = 0; i < jits.count && path == NULL; i++) {
        if (strcasecmp(jits.items[i].release, version) == 0)
            path = must_duplicate(jits.items[i].path);
    }
    installed_jits_free(&jits);
    return path;
}

static char *locate_version(const char *version, notify_function *notify, struct error *error)
{
    char *path = find_release(version);
    if (path != NULL)
        return path;
    notify(".NET %s is not installed: fetching " RUNTIME_PACK " %s with 'dotnet restore'", version, version);
    struct error cause;
    error_set(&cause, "its runtime pack has no " JIT_LIBRARY_NAME);
    if (nuget_fetch(RUNTIME_PACK, version, &cause))
        path = find_release(version);
    if (path == NULL)
        error_set(error,
                  "cannot fetch the JIT of .NET %s: %.600s\nInstall the .NET runtime %s, or give the path of its %s",
                  version, cause.text, version, JIT_LIBRARY_NAME);
    return path;
}

char *jit_locate(const char *name, notify_function *notify, struct error *error)
{
    struct stat status;
    bool is_folder = stat(name, &status) == 0 && S_ISDIR(status.st_mode);
    char *library = is_folder ? must_format("%s/" JIT_LIBRARY_NAME, name) : must_duplicate(name);
    char *path = realpath(library, NULL);
    // A folder such as a report's may well be named after a version.
    if (path == NULL && version_is_exact(name))
        path = locate_version(name, notify, error);
    else if (path == NULL)
        error_errno(error, "cannot find the JIT (a library, its folder, or a version such as 10.0.0): %s", library);
    free(library);
    return path;
}

static const struct installed_jit *find_build(const struct installed_jits *jits, const char *build_id)
{
    for (size_t i = 0; i < jits->count && build_id[0] != '\0'; i++) {
        if (strcmp(jits->items[i].build.build_id, build_id) == 0)
            return &jits->items[i];
    }
    return NULL;
}

static const struct installed_jit *find_newest(const struct installed_jits *jits, const struct guid *wanted)
{
    for (size_t i = 0; i < jits->count; i++) {
        struct guid guid;
        if (jit_probe(jits->items[i].path, &guid) == PROBE_LOADED && guid_equal(&guid, wanted))
            return &jits->items[i];
    }
    return NULL;
}

static bool choose_default(struct chosen_jit *chosen, const struct notes *notes, struct error *error)
{
    const struct guid *guid = notes != NULL ? &notes->header.interface_guid : &layout_default()->guid;
    struct installed_jits jits = installed_jits_find();
    const struct installed_jit *found = notes != NULL ? find_build(&jits, notes_text(notes, NOTE_JIT_BUILD_ID)) : NULL;
    chosen->reason = "the build that made the recording";
    if (found == NULL) {
        found = find_newest(&jits, guid);
        chosen->reason = notes != NULL
                             ? "the newest with the recording's GUID, as the build that made it is not installed"
                             : "the newest installed";
    }
    if (found != NULL)
        chosen->path = must_duplicate(found->path);
    installed_jits_free(&jits);
    if (chosen->path != NULL)
        return true;
    const struct interface_layout *layout = layout_for_guid(guid);
    char text[GUID_TEXT_SIZE];
    return error_set(error, "no installed JIT is of %s (JIT-EE GUID %s): install that runtime, or name a JIT",
                     layout != NULL ? layout->name : "the recording's version", guid_format(guid, text));
}

bool jit_choose(struct chosen_jit *chosen, const struct notes *notes, notify_function *notify, struct error *error)
{
    if (chosen->name != NULL)
        chosen->path = jit_locate(chosen->name, notify, error);
    if (chosen->name != NULL ? chosen->path == NULL : !choose_default(chosen, notes, error))
        return false;
    // What is not a library is for jit_load to explain.
    bool is_local = jit_build_read(&chosen->build, chosen->path) && jit_build_is_local(&chosen->build);
    struct guid guid;
    if (is_local && chosen->is_distrusted && jit_probe(chosen->path, &guid) == PROBE_DIED)
        return error_set(error, "cannot load the JIT %s: it crashes or hangs as it starts", chosen->path);
    chosen->jit = jit_load(chosen->path, error);
    return chosen->jit != NULL;
}

bool chosen_jit_fits(const struct chosen_jit *chosen, const struct interface_layout *layout, struct error *error)
{
    if (guid_equal(jit_guid(chosen->jit), &layout->guid))
        return true;
    char needed[GUID_TEXT_SIZE];
    char offered[GUID_TEXT_SIZE];
    bool is_local = jit_build_is_local(&chosen->build);
    return error_set(error, "it needs a JIT of %s (JIT-EE GUID %s), but %s is %s%s (JIT-EE GUID %s)", layout->name,
                     guid_format(&layout->guid, needed), chosen->path, is_local ? "a local build" : "of .NET ",
                     is_local ? "" : chosen->build.version, guid_format(jit_guid(chosen->jit), offered));
}

void chosen_jit_describe(const struct chosen_jit *chosen, struct buffer *text)
{
    buffer_printf(text, "%s (%s)", jit_build_is_local(&chosen->build) ? "a local build" : chosen->build.version,
                  chosen->path);
    if (chosen->reason != NULL)
        buffer_printf(text, ", %s", chosen->reason);
}
