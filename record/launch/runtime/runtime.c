#include "record/launch/runtime/runtime.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "shared/dotnet/dotnet_install.h"
#include "shared/interface/layout.h"
#include "shared/support/files.h"

#define WEB_FRAMEWORK "Microsoft.AspNetCore.App"
#define RESOLVER "libhostfxr.so"
#define ANY_RELEASE "release"

bool runtime_is_version(const char *text)
{
    return version_is_exact(text) || version_is_major(text);
}

// NULL takes pre-releases too.
static bool version_fits(const char *version, const char *wanted)
{
    if (wanted == NULL || strcmp(wanted, ANY_RELEASE) == 0)
        return wanted == NULL || strchr(version, '-') == NULL;
    return version_is_exact(wanted) ? strcasecmp(version, wanted) == 0
                                    : version_major(version) == version_major(wanted);
}

// Replaces `*newest` if `folder` has a newer version in it that fits. Frees `folder`.
static void look_in(char *folder, const char *wanted, char **newest)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (version_is_exact(entry->d_name) && version_fits(entry->d_name, wanted) &&
            (*newest == NULL || version_is_newer(entry->d_name, basename(*newest)))) {
            free(*newest);
            *newest = must_format("%s/%s", folder, entry->d_name);
        }
    }
    if (listing != NULL)
        closedir(listing);
    free(folder);
}

// ROOT/shared/FRAMEWORK/VERSION, or NULL.
static char *find_installed(const char *framework, const char *wanted)
{
    AUTO_FREE_BY(string_table_free) struct string_table roots = dotnet_roots();
    char *newest = NULL;
    for (size_t i = 0; i < roots.count; i++)
        look_in(must_format("%s/shared/%s", roots.rows[i]->text, framework), wanted, &newest);
    return newest;
}

// Without the feeds, what is here will do.
static char *newest_of_major(const char *major, notify_function *notify, struct error *error)
{
    AUTO_FREE char *newest = find_installed(BASE_FRAMEWORK, major);
    free(nuget_package(RUNTIME_PACK, major, notify, error));
    AUTO_FREE_BY(string_table_free) struct string_table folders = nuget_folders();
    for (size_t i = 0; i < folders.count; i++)
        look_in(must_format("%s/" RUNTIME_PACK_FOLDER, folders.rows[i]->text), major, &newest);
    return newest != NULL ? must_duplicate(basename(newest)) : NULL;
}

// The host looks for its neighbours beside its real path, so a symbolic link will not do.
static bool copy_into(const char *folder, const char *file, struct error *error)
{
    AUTO_FREE char *copy = must_format("%s/%s", folder, basename(file));
    return linkat(AT_FDCWD, file, AT_FDCWD, copy, AT_SYMLINK_FOLLOW) == 0 || file_copy(file, copy, error);
}

// Copies the files below `source` that `pattern` matches. `folder` appears whole or not at all, even among rivals.
static bool fill_folder(const char *folder, const char *source, const char *pattern, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer whole = {0};
    for (const char *at = source; *at != '\0'; at++)
        buffer_printf(&whole, strchr("\\*?[{", *at) != NULL ? "\\%c" : "%c", *at);
    buffer_printf(&whole, "/%s", pattern);
    AUTO_FREE char *parent = must_format("%.*s", (int)(strrchr(folder, '/') - folder), folder);
    char *draft = folder_make_all(parent, error) ? temporary_folder_make_in(parent, error) : NULL;
    AUTO_FREE_BY(globfree) glob_t files = {0};
    bool filled = draft != NULL && (glob(buffer_text(&whole), GLOB_BRACE | GLOB_MARK, NULL, &files) == 0 ||
                                    error_set(error, "%s has no %s", source, pattern));
    for (size_t i = 0; filled && i < files.gl_pathc; i++)
        filled = path_ends_with(files.gl_pathv[i], "/") || copy_into(draft, files.gl_pathv[i], error);
    if (filled && rename(draft, folder) != 0 && errno != ENOTEMPTY)
        filled = error_errno(error, "cannot make %s", folder);
    if (draft != NULL)
        temporary_folder_remove(draft);
    return filled;
}

// An install has the files in one folder, and a pack in two.
static bool add_framework(const struct runtime *runtime, const char *framework, notify_function *notify,
                          struct error *error)
{
    AUTO_FREE char *folder = must_format("%s/shared/%s/%s", runtime->root, framework, runtime->version);
    if (access(folder, F_OK) == 0)
        return true;
    AUTO_FREE char *installed = find_installed(framework, runtime->version);
    if (installed != NULL)
        return fill_folder(folder, installed, "*", error);
    AUTO_FREE char *name = must_format("%s.Runtime." HOST_TARGET, framework);
    AUTO_FREE char *pack = nuget_package(name, runtime->version, notify, error);
    return pack != NULL && fill_folder(folder, pack, "runtimes/*/{native,lib/*}/*", error);
}

// A pack brings the resolver. An install keeps it beside the frameworks, where the newest serves them all.
static bool add_resolver(const struct runtime *runtime, struct error *error)
{
    AUTO_FREE char *folder = must_format("%s/host/fxr/%s", runtime->root, runtime->version);
    AUTO_FREE char *installed = find_installed(BASE_FRAMEWORK, runtime->version);
    AUTO_FREE char *source = NULL;
    if (installed != NULL)
        look_in(must_format("%s/../../../host/fxr", installed), NULL, &source);
    if (source == NULL)
        source = must_format("%s/shared/" BASE_FRAMEWORK "/%s", runtime->root, runtime->version);
    return access(folder, F_OK) == 0 || fill_folder(folder, source, RESOLVER, error);
}

// Any version of `dotnet` will do.
static bool add_host(const struct runtime *runtime, struct error *error)
{
    AUTO_FREE char *host = must_format("%s/dotnet", runtime->root);
    AUTO_FREE char *other = access(host, F_OK) != 0 ? dotnet_program() : NULL;
    char *draft = other != NULL ? temporary_folder_make_in(runtime->root, error) : NULL;
    if (draft != NULL) {
        AUTO_FREE char *copy = must_format("%s/dotnet", draft);
        if (copy_into(draft, other, error) && rename(copy, host) != 0)
            error_errno(error, "cannot make %s", host);
        temporary_folder_remove(draft);
    }
    return access(host, F_OK) == 0 || (other == NULL && error_set(error, "no dotnet program was found"));
}

static bool assemble_root(struct runtime *runtime, const char *roots, const char *version, notify_function *notify,
                          struct error *error)
{
    runtime->version = version_is_exact(version) ? must_duplicate(version) : newest_of_major(version, notify, error);
    if (runtime->version == NULL)
        return false;
    runtime->root = must_format("%s/%s", roots, runtime->version);
    if (!add_framework(runtime, BASE_FRAMEWORK, notify, error) || !add_resolver(runtime, error) ||
        !add_host(runtime, error))
        return false;
    if (!add_framework(runtime, WEB_FRAMEWORK, notify, error))
        notify("warning: going on without ASP.NET Core %s: %s", runtime->version, error->text);
    return true;
}

bool runtime_is_supported(const char *version)
{
    const struct interface_layout *layout = layout_at(0);
    for (size_t i = 1; layout != NULL && layout->major != version_major(version); i++)
        layout = layout_at(i);
    return layout != NULL;
}

static bool take_chosen(struct runtime *runtime, const char *version, notify_function *notify, struct error *error)
{
    if (!runtime_is_version(version) || !runtime_is_supported(version))
        return error_set(error, "cannot run on .NET %s: jitrr knows %s. Install or choose one of those", version,
                         layout_names);
    AUTO_FREE char *roots = cache_path("runtimes");
    struct error cause = {.text = "there is no home folder"};
    if (roots == NULL || !folder_make_all(roots, &cause))
        return error_set(error, "%.700s. Set XDG_CACHE_HOME to a place for .NET %s", cause.text, version);
    return assemble_root(runtime, roots, version, notify, &cause) ||
           error_set(error,
                     "cannot get .NET %s: %.700s\nInstall the .NET runtime %s, and for a web app ASP.NET "
                     "Core's too, or choose another version",
                     version, cause.text, version);
}

static bool take_newest_install(struct runtime *runtime, struct error *error)
{
    char *folder = find_installed(BASE_FRAMEWORK, ANY_RELEASE);
    if (folder == NULL)
        folder = find_installed(BASE_FRAMEWORK, NULL);
    if (folder == NULL)
        return error_set(error, "no .NET runtime was found through PATH or DOTNET_ROOT, or in the usual folders");
    runtime->version = must_duplicate(basename(folder));
    folder[strlen(folder) - strlen("/shared/" BASE_FRAMEWORK "/") - strlen(runtime->version)] = '\0';
    runtime->root = folder;
    return true;
}

bool runtime_prepare(struct runtime *runtime, const char *version, notify_function *notify, struct error *error)
{
    *runtime = (struct runtime){0};
    if (version != NULL ? !take_chosen(runtime, version, notify, error) : !take_newest_install(runtime, error))
        return false;
    char *root = realpath(runtime->root, NULL);
    if (root == NULL)
        return error_errno(error, "cannot read %s", runtime->root);
    free(runtime->root);
    runtime->root = root;
    runtime->host = must_format("%s/dotnet", root);
    runtime->framework = must_format("%s/shared/" BASE_FRAMEWORK "/%s", root, runtime->version);
    AUTO_FREE char *major = must_format("%ld", version_major(runtime->version));
    look_in(must_format("%s/shared/" WEB_FRAMEWORK, root), major, &runtime->web_framework);
    return true;
}

void runtime_free(struct runtime *runtime)
{
    free(runtime->version);
    free(runtime->root);
    free(runtime->host);
    free(runtime->framework);
    free(runtime->web_framework);
    *runtime = (struct runtime){0};
}
