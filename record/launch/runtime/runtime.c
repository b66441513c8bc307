#include "record/launch/runtime/runtime.h"

#include <errno.h>
#include <stdio.h>

#include "shared/dotnet/dotnet_install.h"
#include "shared/interface/layout.h"
#include "shared/support/files.h"

#define WEB_FRAMEWORK "Microsoft.AspNetCore.App"
#define RESOLVER LIBRARY_PREFIX "hostfxr" LIBRARY_SUFFIX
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
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    folder_list(folder, &names);
    LIST_EACH (name, names) {
        if (version_is_exact(*name) && version_fits(*name, wanted) &&
            (*newest == NULL || version_is_newer(*name, path_name(*newest)))) {
            free(*newest);
            *newest = must_format("%s/%s", folder, *name);
        }
    }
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
    return newest != NULL ? must_duplicate(path_name(newest)) : NULL;
}

// The host looks for its neighbours beside its real path, so a symbolic link will not do.
static bool copy_into(const char *folder, const char *file, struct error *error)
{
    AUTO_FREE char *copy = must_format("%s/%s", folder, path_name(file));
    AUTO_FREE char *real = path_whole(file);
    return (real != NULL && file_link(real, copy)) || file_copy(file, copy, error);
}

static void add_files_of(struct text_list *files, const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    folder_list(folder, &names);
    LIST_EACH (name, names) {
        AUTO_FREE char *path = must_format("%s/%s", folder, *name);
        if ((*name)[0] != '.' && !path_is_folder(path))
            text_list_add(files, path);
    }
}

// `folder` appears whole or not at all, even among rivals.
static bool fill_folder(const char *folder, const struct text_list *files, struct error *error)
{
    AUTO_FREE char *parent = must_format("%.*s", (int)(strrchr(folder, '/') - folder), folder);
    char *draft = folder_make_all(parent, error) ? temporary_folder_make_in(parent, error) : NULL;
    bool filled = draft != NULL;
    for (size_t i = 0; filled && i < files->count; i++)
        filled = copy_into(draft, files->items[i], error);
    if (filled && !system_file_rename(draft, folder))
        filled = error_errno(error, "cannot make %s", folder) || path_is_folder(folder);
    if (draft != NULL)
        temporary_folder_remove(draft);
    return filled;
}

// An install has the files in one folder, and a pack in two.
static bool add_framework(const struct runtime *runtime, const char *framework, notify_function *notify,
                          struct error *error)
{
    AUTO_FREE char *folder = must_format("%s/shared/%s/%s", runtime->root, framework, runtime->version);
    if (system_file_exists(folder))
        return true;
    AUTO_FREE char *installed = find_installed(framework, runtime->version);
    AUTO_FREE char *name = must_format("%s.Runtime." HOST_TARGET, framework);
    AUTO_FREE char *pack = installed == NULL ? nuget_package(name, runtime->version, notify, error) : NULL;
    AUTO_FREE_BY(text_list_free) struct text_list files = {0};
    if (installed != NULL) {
        add_files_of(&files, installed);
    } else if (pack != NULL) {
        AUTO_FREE char *native = must_format("%s/runtimes/" HOST_TARGET "/native", pack);
        AUTO_FREE char *managed =
            must_format("%s/runtimes/" HOST_TARGET "/lib/net%ld.0", pack, version_major(runtime->version));
        add_files_of(&files, native);
        add_files_of(&files, managed);
    } else {
        return false;
    }
    return files.count > 0 ? fill_folder(folder, &files, error)
                           : error_set(error, "%s has no files of a framework", pack != NULL ? pack : installed);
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
    AUTO_FREE_BY(text_list_free) struct text_list files = {0};
    text_list_printf(&files, "%s/" RESOLVER, source);
    return system_file_exists(folder) || fill_folder(folder, &files, error);
}

// Any version of `dotnet` will do.
static bool add_host(const struct runtime *runtime, struct error *error)
{
    AUTO_FREE char *host = must_format("%s/" DOTNET_PROGRAM, runtime->root);
    AUTO_FREE char *other = !system_file_exists(host) ? dotnet_program() : NULL;
    char *draft = other != NULL ? temporary_folder_make_in(runtime->root, error) : NULL;
    if (draft != NULL) {
        AUTO_FREE char *copy = must_format("%s/" DOTNET_PROGRAM, draft);
        if (copy_into(draft, other, error) && !system_file_rename(copy, host))
            error_errno(error, "cannot make %s", host);
        temporary_folder_remove(draft);
    }
    return system_file_exists(host) || (other == NULL && error_set(error, "no dotnet program was found"));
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
    for (size_t i = 1; layout != NULL && (long)layout->major != version_major(version); i++)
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
    runtime->version = must_duplicate(path_name(folder));
    folder[strlen(folder) - strlen("/shared/" BASE_FRAMEWORK "/") - strlen(runtime->version)] = '\0';
    runtime->root = folder;
    return true;
}

bool runtime_prepare(struct runtime *runtime, const char *version, notify_function *notify, struct error *error)
{
    *runtime = (struct runtime){0};
    if (version != NULL ? !take_chosen(runtime, version, notify, error) : !take_newest_install(runtime, error))
        return false;
    char *root = path_whole(runtime->root);
    if (root == NULL)
        return error_errno(error, "cannot read %s", runtime->root);
    free(runtime->root);
    runtime->root = root;
    runtime->host = must_format("%s/" DOTNET_PROGRAM, root);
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
