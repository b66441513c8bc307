// A package, from the feeds or from a file. NuGet chooses its framework, and brings its dependencies.
#include <regex.h>

#include "record/launch/target/kinds.h"
#include "shared/base/path.h"
#include "shared/collection/stream.h"
#include "shared/support/files.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define LABELS "[[:alnum:]-]+(\\.[[:alnum:]-]+)*"

enum {
    MANIFEST_LIMIT = 1 << 20
};

// Nothing is built, so the SDK need not know the framework, and has no use for its reference packs.
static const char with_dependencies[] =
    "<Project Sdk=\"Microsoft.NET.Sdk\">\n"
    "  <PropertyGroup>\n"
    "    <TargetFramework>$(JITRR_FRAMEWORK)</TargetFramework>\n"
    "    <NETCoreAppMaximumVersion>99</NETCoreAppMaximumVersion>\n"
    "    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>\n"
    "    <DisableTransitiveFrameworkReferenceDownloads>true</DisableTransitiveFrameworkReferenceDownloads>\n"
    "    <AutomaticallyUseReferenceAssemblyPackages>false</AutomaticallyUseReferenceAssemblyPackages>\n"
    "    <RestoreEnablePackagePruning>false</RestoreEnablePackagePruning>\n"
    "    <NoWarn>NU1605</NoWarn>\n"
    "    <RestoreRootConfigDirectory>$(JITRR_FEEDS_FROM)</RestoreRootConfigDirectory>\n"
    "  </PropertyGroup>\n"
    "  <ItemGroup><PackageReference Include=\"$(JITRR_PACKAGE)\" Version=\"[$(JITRR_VERSION)]\" /></ItemGroup>\n"
    "</Project>\n";

static const char from_file_alone[] =
    "<Project Sdk=\"Microsoft.NET.Sdk\">\n"
    "  <PropertyGroup>\n"
    "    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>\n"
    "    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>\n"
    "    <RestoreConfigFile>$(JITRR_FEED)/nuget.config</RestoreConfigFile>\n"
    "    <RestoreSources>$(JITRR_FEED)</RestoreSources>\n"
    "  </PropertyGroup>\n"
    "  <ItemGroup><PackageDownload Include=\"$(JITRR_PACKAGE)\" Version=\"[$(JITRR_VERSION)]\" /></ItemGroup>\n"
    "</Project>\n";

static bool is_id(const char *text, size_t length)
{
    return length > 0 && strspn(text, LETTERS_AND_DIGITS "._-") == length;
}

// Of one that it cannot read, a restore says only that it failed.
static bool is_version(const char *text)
{
    regex_t form;
    if (regcomp(&form, "^[0-9]+(\\.[0-9]+){0,3}(-" LABELS ")?(\\+" LABELS ")?$", REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool fits = regexec(&form, text, 0, NULL, 0) == 0;
    regfree(&form);
    return fits;
}

bool operand_names_package(const char *operand)
{
    const char *at = strchr(operand, '@');
    return at != NULL && is_id(operand, (size_t)(at - operand)) && path_name(at) == at && !path_names_collection(at) &&
           !path_ends_with(at, ".dll") && !system_file_exists(operand);
}

// Of one library of project.assets.json.
struct library {
    json_t *assets;
    const char *key; // ID/VERSION
    json_t *chosen;  // what NuGet chose of it
};

static json_t *describe(const struct library *library, const char *key)
{
    return json_object_get(json_object_get(json_object_get(library->assets, "libraries"), library->key), key);
}

static void add_file(struct text_list *paths, const struct library *library, const char *file)
{
    AUTO_FREE char *folder = nuget_restored_folder(library->assets, json_string_value(describe(library, "path")));
    if (folder != NULL && (path_ends_with(file, ".dll") || path_ends_with(file, ".exe")))
        text_list_printf(paths, "%s/%s", folder, file);
}

// Its code for this system wins over its stub.
static void add_assemblies(struct text_list *paths, const struct library *library)
{
    static const char *const systems[] = {HOST_TARGET, RID_SYSTEM, RID_FAMILY};
    uint32_t before = paths->count;
    const char *file;
    json_t *about;
    for (size_t i = 0; i < COUNT_OF(systems) && paths->count == before; i++) {
        AUTO_FREE char *prefix = must_format("runtimes/%s/lib/", systems[i]);
        json_object_foreach(json_object_get(library->chosen, "runtimeTargets"), file, about)
        {
            if (strncmp(file, prefix, strlen(prefix)) == 0)
                add_file(paths, library, file);
        }
    }
    json_t *portable = paths->count == before ? json_object_get(library->chosen, "runtime") : NULL;
    json_object_foreach(portable, file, about) add_file(paths, library, file);
}

// The folder that an assembly lies in. The caller frees it.
static char *framework_of(const char *path)
{
    AUTO_FREE char *folder = must_format("%.*s", (int)(path_file_name(path) - 1 - path), path);
    return must_duplicate(path_file_name(folder));
}

static void tell_framework(const struct request *request, const struct library *library, const char *assembly)
{
    AUTO_FREE char *taken = framework_of(assembly);
    AUTO_FREE_BY(string_table_free) struct string_table frameworks = {0};
    AUTO_FREE_BY(buffer_free) struct buffer all = {0};
    json_t *files = describe(library, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *file = json_string_value(json_array_get(files, i));
        if (file == NULL || strncmp(file, "lib/", strlen("lib/")) != 0 || !path_ends_with(file, ".dll"))
            continue;
        file += strlen("lib/");
        AUTO_FREE char *name = must_format("%.*s", (int)strcspn(file, "/"), file);
        const struct string_row *row = string_table_add(&frameworks, name);
        if (row->count == 1)
            buffer_printf(&all, "%s%s", all.size > 0 ? ", " : "", row->text);
    }
    const char *wanted = request->settings->framework;
    if (wanted != NULL ? strcasecmp(wanted, taken) != 0 : frameworks.count > 1)
        request->settings->notify("%s: taking %s of %s%s", request->name, taken, buffer_text(&all),
                                  wanted != NULL ? "" : "; --framework chooses");
}

static bool refuse_empty(const struct request *request, const struct library *library, const char *framework)
{
    json_t *needed = json_object_get(library->chosen, "dependencies");
    void *first = json_object_iter(needed);
    if (first == NULL)
        return error_set(request->error,
                         "%s has no assembly for %s in lib/ or runtimes/. If it has one elsewhere, unzip it and name "
                         "that file",
                         request->name, framework);
    return error_set(request->error, "%s has no assembly for %s; name a package that it depends on, such as %s@%s",
                     request->name, framework, json_object_iter_key(first),
                     json_string_value(json_object_iter_value(first)));
}

static bool add_restored(const struct request *request, const char *id, struct text_list *variables)
{
    const char *wanted = request->settings->framework;
    AUTO_FREE char *framework = wanted != NULL ? must_duplicate(wanted) : must_format("net%ld.0", request->major);
    text_list_printf(variables, "JITRR_FRAMEWORK=%s", framework);
    json_auto_t *assets = nuget_restore(with_dependencies, variables, request->error);
    if (assets == NULL)
        return false;
    AUTO_FREE_BY(text_list_free) struct text_list own = {0};
    AUTO_FREE_BY(text_list_free) struct text_list dependencies = {0};
    struct library named = {0};
    struct library library = {assets, NULL, NULL};
    json_t *libraries = json_object_iter_value(json_object_iter(json_object_get(assets, "targets")));
    json_object_foreach(libraries, library.key, library.chosen)
    {
        bool is_named = strncasecmp(library.key, id, strlen(id)) == 0 && library.key[strlen(id)] == '/';
        add_assemblies(is_named ? &own : &dependencies, &library);
        named = is_named ? library : named;
    }
    if (own.count == 0)
        return refuse_empty(request, &named, framework);
    tell_framework(request, &named, own.items[0]);
    LIST_EACH (path, own)
        target_add_assembly(request->target, *path, &dependencies);
    return true;
}

static bool explain_failure(const struct request *request)
{
    struct error *error = request->error;
    if (strncmp(error->text, request->name, strlen(request->name)) == 0)
        return false;
    struct error cause = *error;
    const char *advice =
        strstr(cause.text, "NU1202") != NULL ? "\nChoose with --runtime or --framework"
        : strstr(cause.text, "NU110") != NULL
            ? "\nCheck the name and the version, and the feeds that 'dotnet nuget list source' shows here"
            : "";
    return error_set(error, "cannot get %s: %.700s%s", request->name, cause.text, advice);
}

static struct text_list name_package(const char *id, const char *version)
{
    struct text_list variables = {0};
    text_list_printf(&variables, "JITRR_PACKAGE=%s", id);
    text_list_printf(&variables, "JITRR_VERSION=%s", version);
    return variables;
}

bool package_add(const struct request *request, const char *operand)
{
    const char *version = strchr(operand, '@') + 1;
    AUTO_FREE char *id = must_format("%.*s", (int)(version - 1 - operand), operand);
    if (!is_version(version))
        return error_set(request->error, "%s: name one version of the package, such as %s@1.2.3", operand, id);
    AUTO_FREE_BY(text_list_free) struct text_list variables = name_package(id, version);
    return add_restored(request, id, &variables) || explain_failure(request);
}

static bool read_manifest(const char *path, struct buffer *text, struct error *error)
{
    zip_t *archive = archive_open(path, error);
    if (archive == NULL)
        return false;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0) && text->size == 0; i++) {
        const char *name = zip_get_name(archive, (zip_uint64_t)i, 0);
        zip_file_t *member = name != NULL && strchr(name, '/') == NULL && path_ends_with(name, ".nuspec")
                                 ? zip_fopen_index(archive, (zip_uint64_t)i, 0)
                                 : NULL;
        if (member != NULL) {
            zip_int64_t size = zip_fread(member, buffer_extend(text, MANIFEST_LIMIT), MANIFEST_LIMIT);
            text->size = size > 0 ? (size_t)size : 0;
            zip_fclose(member);
        }
    }
    zip_discard(archive);
    return true;
}

// The caller frees it.
static char *read_element(struct buffer *manifest, const char *tag)
{
    const char *found = strstr(buffer_text(manifest), tag);
    const char *text = found != NULL ? found + strlen(tag) : "";
    text += strspn(text, " \t\r\n");
    return must_format("%.*s", (int)strcspn(text, "< \t\r\n"), text);
}

// A rebuilt package keeps its version. So it goes into a folder of its own, where no earlier one can be taken for it,
// and so do the packages beside it that it needs.
bool package_add_file(const struct request *request, const char *path)
{
    struct error *error = request->error;
    AUTO_FREE char *real = path_whole(path);
    if (real == NULL)
        return error_errno(error, "cannot read %s", path);
    AUTO_FREE_BY(buffer_free) struct buffer manifest = {0};
    if (!read_manifest(path, &manifest, error))
        return false;
    AUTO_FREE char *id = read_element(&manifest, "<id>");
    AUTO_FREE char *version = read_element(&manifest, "<version>");
    if (!is_id(id, strlen(id)) || !is_version(version))
        return error_set(error, "%s is no NuGet package: it has no .nuspec with an id and a version", path);
    AUTO_FREE char *feed = scratch_add_folder(&request->target->scratch, error);
    AUTO_FREE char *packages = feed != NULL ? scratch_add_folder(&request->target->scratch, error) : NULL;
    if (packages == NULL)
        return false;
    AUTO_FREE char *copy = must_format("%s/%s.%.*s.nupkg", feed, id, (int)strcspn(version, "+"), version);
    AUTO_FREE char *settings = must_format("%s/nuget.config", feed);
    if (!file_copy(real, copy, error) || !file_save_text(settings, "<configuration />", error))
        return false;
    AUTO_FREE_BY(text_list_free) struct text_list variables = name_package(id, version);
    text_list_printf(&variables, "JITRR_FEED=%s", feed);
    text_list_printf(&variables, "RestorePackagesPath=%s", packages);
    text_list_printf(&variables, "RestoreAdditionalProjectSources=%.*s", (int)(path_file_name(real) - real), real);
    json_auto_t *unpacked = nuget_restore(from_file_alone, &variables, error);
    return (unpacked != NULL && add_restored(request, id, &variables)) || explain_failure(request);
}
