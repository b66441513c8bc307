// A folder of build output.
#include <jansson.h>

#include "record/launch/target/kinds.h"
#include "shared/base/path.h"
#include "shared/metadata/image.h"
#include "shared/support/files.h"

// Native libraries lie there too. What is damaged is left for the compile to name.
static bool is_managed(const char *path)
{
    AUTO_FREE_BY(buffer_free) struct buffer file = {0};
    struct image image;
    return (path_ends_with(path, ".dll") || path_ends_with(path, ".exe")) && file_is_assembly(path) &&
           file_read_whole(path, &file, SIZE_MAX) && image_open(&image, (struct span){file.bytes, file.size});
}

static bool has_assembly(const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list paths = folder_paths(folder);
    LIST_EACH (path, paths)
        if (is_managed(*path))
            return true;
    return false;
}

// As bin/Release has them.
static struct text_list list_frameworks(const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list paths = folder_paths(folder);
    struct text_list frameworks = {0};
    LIST_EACH (path, paths)
        if (strncmp(path_file_name(*path), "net", strlen("net")) == 0 && has_assembly(*path))
            text_list_add(&frameworks, path_file_name(*path));
    return frameworks;
}

bool folder_holds_assemblies(const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list frameworks = list_frameworks(folder);
    return frameworks.count > 0 || has_assembly(folder);
}

static void note_files(const char *manifest, struct string_table *own, struct string_table *foreign)
{
    json_auto_t *root = json_read_file(manifest);
    const char *chosen = json_string_value(json_object_get(json_object_get(root, "runtimeTarget"), "name"));
    json_t *libraries = chosen != NULL ? json_object_get(json_object_get(root, "targets"), chosen) : NULL;
    const char *name;
    json_t *library;
    json_object_foreach(libraries, name, library)
    {
        json_t *about = json_object_get(json_object_get(root, "libraries"), name);
        const char *type = json_string_value(json_object_get(about, "type"));
        json_t *files = json_object_get(library, "runtime");
        for (void *file = json_object_iter(files); file != NULL; file = json_object_iter_next(files, file))
            string_table_add(type != NULL && strcmp(type, "project") == 0 ? own : foreign,
                             path_file_name(json_object_iter_key(file)));
        // A self-contained app has its core library there.
        files = json_object_get(library, "native");
        for (void *file = json_object_iter(files); file != NULL; file = json_object_iter_next(files, file))
            string_table_add(foreign, path_file_name(json_object_iter_key(file)));
    }
}

// Without those that a project's deps.json says came from packages. A framework's names no project.
static bool add_own(const struct request *request, const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list paths = folder_paths(folder);
    AUTO_FREE_BY(string_table_free) struct string_table own = {0};
    AUTO_FREE_BY(string_table_free) struct string_table foreign = {0};
    LIST_EACH (path, paths)
        if (path_ends_with(*path, ".deps.json"))
            note_files(*path, &own, &foreign);
    bool has_any = false;
    LIST_EACH (path, paths) {
        const char *name = path_file_name(*path);
        if (string_table_find(&own, name) != NULL ||
            ((own.count == 0 || string_table_find(&foreign, name) == NULL) && is_managed(*path))) {
            target_add_assembly(request->target, *path, NULL);
            has_any = true;
        }
    }
    return has_any || error_set(request->error,
                                "%s holds no assembly of its own, and no project; name a project, or a folder such as "
                                "bin/Release/net10.0",
                                folder);
}

bool folder_add(const struct request *request, const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list frameworks = list_frameworks(folder);
    if (frameworks.count == 0 || has_assembly(folder))
        return add_own(request, folder);
    const char *framework = framework_choose(request, folder, &frameworks);
    if (framework == NULL)
        return false;
    AUTO_FREE char *inner = must_format("%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", framework);
    return add_own(request, inner);
}
