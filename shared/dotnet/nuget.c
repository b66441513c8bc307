#include "shared/dotnet/nuget.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>

#include "shared/dotnet/dotnet_install.h"
#include "shared/dotnet/places.h"
#include "shared/support/child.h"
#include "shared/support/environment.h"
#include "shared/support/files.h"
#include "shared/support/interrupts.h"

#define PROJECT_NAME "fetch.csproj"
#define NO_SDK "there is no .NET SDK"
#define TRIES_VARIABLE "NUGET_ENHANCED_MAX_NETWORK_TRY_COUNT"
#define LINKS "packages"

enum {
    SEARCH_SECONDS = 20
};

// It refers to no framework, so that the pack is all that restore needs.
static const char project_text[] =
    "<Project Sdk=\"Microsoft.NET.Sdk\">\n"
    "  <PropertyGroup>\n"
    "    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>\n"
    "    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>\n"
    "    <RestoreRootConfigDirectory>$(JITRR_FEEDS_FROM)</RestoreRootConfigDirectory>\n"
    "  </PropertyGroup>\n"
    "  <ItemGroup>\n"
    "    <PackageReference Include=\"$(JITRR_PACKAGE)\" Version=\"$(JITRR_RANGE)\" ExcludeAssets=\"all\" />\n"
    "  </ItemGroup>\n"
    "</Project>\n";

static void add_folder(struct string_table *folders, char *folder)
{
    if (folder != NULL) {
        path_use_slashes(folder);
        string_table_add(folders, folder);
    }
    free(folder);
}

struct string_table nuget_folders(void)
{
    struct string_table folders = {0};
    const char *chosen = getenv("NUGET_PACKAGES");
    add_folder(&folders, chosen != NULL && chosen[0] != '\0' ? must_duplicate(chosen) : home_path(".nuget/packages"));
    add_folder(&folders, cache_path(LINKS));
    return folders;
}

// `inside` is PACKAGE/VERSION. NuGet writes this file last.
static char *find_in(const char *folder, const char *inside)
{
    AUTO_FREE char *path = must_format("%s/%s/.nupkg.metadata", folder, inside);
    char *found = path_whole(path);
    if (found != NULL)
        *strrchr(found, '/') = '\0';
    return found;
}

static char *find_known(const char *inside)
{
    AUTO_FREE_BY(string_table_free) struct string_table folders = nuget_folders();
    char *found = NULL;
    for (size_t i = 0; i < folders.count && found == NULL; i++)
        found = find_in(folders.rows[i]->text, inside);
    return found;
}

// Only a restore tells where nuget.config puts packages, and one takes seconds. Without the link it is run again.
static void remember(const char *inside, const char *folder)
{
    AUTO_FREE char *known = find_known(inside);
    AUTO_FREE char *links = cache_path(LINKS);
    if (known == NULL && links != NULL) {
        AUTO_FREE char *link = must_format("%s/%s", links, inside);
        AUTO_FREE char *parent = must_format("%.*s", (int)(strrchr(link, '/') - link), link);
        if (folder_make_all(parent, &(struct error){0}) && !folder_link(folder, link))
            folder_remove(parent);
    }
}

json_t *json_read_file(const char *path)
{
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    return file_read_whole(path, &text, SIZE_MAX) ? json_loads(buffer_text(&text), 0, NULL) : NULL;
}

static json_t *load_assets(const char *project_folder)
{
    AUTO_FREE char *path = must_format("%s/obj/project.assets.json", project_folder);
    return json_read_file(path);
}

static void add_restored_folders(struct text_list *folders, json_t *assets)
{
    json_t *all = json_object_get(assets, "packageFolders");
    for (void *folder = json_object_iter(all); folder != NULL; folder = json_object_iter_next(all, folder))
        text_list_add(folders, json_object_iter_key(folder));
}

char *nuget_restored_folder(json_t *assets, const char *inside)
{
    AUTO_FREE_BY(text_list_free) struct text_list folders = {0};
    add_restored_folders(&folders, assets);
    char *found = NULL;
    for (size_t i = 0; i < folders.count && inside != NULL && found == NULL; i++)
        found = find_in(folders.items[i], inside);
    return found;
}

static char *find_restored(json_t *assets, const char *package, struct error *error)
{
    const char *name;
    json_t *library;
    json_object_foreach(json_object_get(assets, "libraries"), name, library)
    {
        const char *inside = json_string_value(json_object_get(library, "path"));
        char *found =
            strncasecmp(name, package, strcspn(name, "/")) == 0 ? nuget_restored_folder(assets, inside) : NULL;
        if (found != NULL) {
            remember(inside, found);
            return found;
        }
    }
    error_set(error, "dotnet restore left no %s", package);
    return NULL;
}

// `command` has the words after `dotnet`.
static int run_dotnet(struct child_command command, char *const *variables, struct buffer *output)
{
    AUTO_FREE_BY(text_list_free) struct text_list words = {0};
    char *dotnet = dotnet_with_sdk();
    if (dotnet == NULL) {
        buffer_printf(output, NO_SDK);
        return STATUS_NOT_FOUND;
    }
    text_list_take(&words, dotnet);
    text_list_add_all(&words, command.arguments);
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    environment_set_all(&environment, variables);
    dotnet_prepare_for_reading(&environment);
    // Its pipes would stay behind after Ctrl-C.
    environment_set(&environment, "DOTNET_EnableDiagnostics", "0");
    command.arguments = words.items;
    command.environment = &environment;
    // Standard input may be the collection.
    command.is_unattended = true;
    return child_run_command(&command, output);
}

void nuget_add_folders_of(struct text_list *folders, const char *folder)
{
    static const char label[] = "global-packages: ";
    AUTO_FREE char *project = path_whole(folder);
    json_auto_t *assets = NULL;
    for (char *slash;
         project != NULL && (slash = strrchr(project, '/')) != NULL && (assets = load_assets(project)) == NULL;)
        *slash = '\0';
    add_restored_folders(folders, assets);
    AUTO_FREE_BY(buffer_free) struct buffer output = {0};
    const struct child_command locals = {(char *[]){"nuget", "locals", "global-packages", "--list", NULL},
                                         .folder = folder};
    const char *line = run_dotnet(locals, NULL, &output) == 0 ? strstr(buffer_text(&output), label) : NULL;
    if (line != NULL)
        text_list_printf(folders, "%.*s", (int)(strcspn(line, "\r\n") - strlen(label)), line + strlen(label));
}

static int restore_in(const char *folder, const struct text_list *variables, struct buffer *log)
{
    AUTO_FREE char *here = folder_current();
    AUTO_FREE_BY(text_list_free) struct text_list all = {0};
    // A nuget.config that applies where the user is applies to this restore too.
    text_list_printf(&all, "JITRR_FEEDS_FROM=%s", here != NULL ? here : folder);
    LIST_EACH (variable, *variables)
        text_list_add(&all, *variable);
    // The temporary folder is open to all, so nothing above the project may add to the build.
    char *const words[] = {"restore",
                           PROJECT_NAME,
                           "--disable-build-servers",
                           "-noAutoResponse",
                           "-p:ImportDirectoryBuildProps=false",
                           "-p:ImportDirectoryBuildTargets=false",
                           "-p:ImportDirectoryPackagesProps=false",
                           "-p:NuGetAudit=false",
                           NULL};
    return run_dotnet((struct child_command){words, .folder = folder}, all.items, log);
}

static bool report_failure(struct buffer *log, struct error *error)
{
    const char *text = buffer_text(log);
    const char *first_error = strstr(text, "error ");
    if (first_error != NULL)
        text = first_error;
    text += strspn(text, " \r\n");
    return error_set(error, "dotnet restore failed: %.*s", (int)strcspn(text, "\r\n"), text);
}

json_t *nuget_restore(const char *project, const struct text_list *variables, struct error *error)
{
    AUTO_FREE char *dotnet = dotnet_with_sdk();
    if (dotnet == NULL) {
        error_set(error, NO_SDK);
        return NULL;
    }
    // An interrupt waits until the folder is gone.
    struct interrupt_hold hold;
    interrupts_hold(&hold);
    char *folder = temporary_folder_make(error);
    json_t *assets = NULL;
    if (folder != NULL) {
        AUTO_FREE_BY(buffer_free) struct buffer log = {0};
        AUTO_FREE char *path = must_format("%s/" PROJECT_NAME, folder);
        if (file_save_text(path, project, error) &&
            (restore_in(folder, variables, &log) == 0 || report_failure(&log, error)) &&
            (assets = load_assets(folder)) == NULL)
            error_set(error, "dotnet restore left no project.assets.json");
        temporary_folder_remove(folder);
    }
    interrupts_release(&hold);
    return assets;
}

static char *fetch(const char *package, const char *version, struct error *error)
{
    AUTO_FREE char *range = must_format(version_is_exact(version) ? "[%s]" : "%s.*", version);
    AUTO_FREE_BY(text_list_free) struct text_list variables = {0};
    text_list_printf(&variables, "JITRR_PACKAGE=%s", package);
    text_list_printf(&variables, "JITRR_RANGE=%s", range);
    json_auto_t *assets = nuget_restore(project_text, &variables, error);
    char *found = assets != NULL ? find_restored(assets, package, error) : NULL;
    // Where no version is in the range, NuGet takes the next one above it.
    if (found != NULL && version_major(path_name(found)) != version_major(version)) {
        error_set(error, "no feed has a release %s of %s", range, package);
        free(found);
        found = NULL;
    }
    return found;
}

char *nuget_package(const char *package, const char *version, notify_function *notify, struct error *error)
{
    AUTO_FREE char *inside = must_format("%s/%s", package, version);
    for (char *at = inside; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    char *found = find_known(inside);
    if (found != NULL)
        return found;
    if (version_is_exact(version))
        notify("%s %s is not installed: fetching it with 'dotnet restore'", package, version);
    else
        notify("asking the feeds for the newest %s of .NET %s", package, version);
    return fetch(package, version, error);
}

// It would wait minutes for a silent feed.
static int search_feeds(const char *package, struct buffer *output)
{
    char *const words[] = {"package", "search", (char *)package, "--exact-match", "--format", "json", NULL};
    // Offline, NuGet's own retries take six seconds.
    char *const one_try[] = {TRIES_VARIABLE "=1", NULL};
    return run_dotnet((struct child_command){words, .seconds = SEARCH_SECONDS},
                      getenv(TRIES_VARIABLE) == NULL ? one_try : NULL, output);
}

// `answer` is the whole one, or a feed's.
static bool has_no_problem(json_t *answer, struct error *error)
{
    json_t *problem = json_array_get(json_object_get(answer, "problems"), 0);
    const char *text = json_string_value(json_object_get(problem, "text"));
    return text == NULL || error_set(error, "%s", text);
}

bool nuget_versions(const char *package, struct string_table *versions, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer output = {0};
    int status = search_feeds(package, &output);
    const char *text = buffer_text(&output);
    json_auto_t *answer = json_loads(text + strcspn(text, "{"), JSON_DISABLE_EOF_CHECK, NULL);
    json_t *feeds = json_object_get(answer, "searchResult");
    if (status == STATUS_TIMED_OUT)
        return error_set(error, "dotnet package search gave no answer in %d seconds", SEARCH_SECONDS);
    if (feeds == NULL)
        return error_set(error, "dotnet package search failed: %.*s", (int)strcspn(text, "\r\n"), text);
    bool is_whole = has_no_problem(answer, error);
    for (size_t i = 0; i < json_array_size(feeds); i++) {
        is_whole &= has_no_problem(json_array_get(feeds, i), error);
        json_t *found = json_object_get(json_array_get(feeds, i), "packages");
        for (size_t j = 0; j < json_array_size(found); j++) {
            const char *version = json_string_value(json_object_get(json_array_get(found, j), "version"));
            if (version != NULL)
                string_table_add(versions, version);
        }
    }
    return is_whole;
}
