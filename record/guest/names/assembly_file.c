#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "record/guest/names/modules.h"
#include "shared/base/system.h"

struct search {
    const char *name;
    struct assembly_file *file;
    bool found;
    char *runtime_folder;
};

void assembly_file_close(const struct assembly_file *file)
{
    file_unmap(file->bytes);
}

bool assembly_file_open(struct assembly_file *file, const char *path, const char *name)
{
    if (!file_map(path, &file->bytes))
        return false;
    if (image_open(&file->image, file->bytes) &&
        (name == NULL || strcasecmp(metadata_assembly_name(&file->image.metadata), name) == 0))
        return true;
    assembly_file_close(file);
    return false;
}

static void search_folder(struct search *search, const char *folder)
{
    char *path;
    if (!search->found && folder != NULL && asprintf(&path, "%s/%s.dll", folder, search->name) >= 0) {
        search->found = assembly_file_open(search->file, path, search->name);
        free(path);
    }
}

static bool search_mapping(const struct mapping *mapping, void *state)
{
    struct search *search = state;
    const char *slash = strrchr(mapping->path, '/');
    if (slash == NULL)
        return true;
    size_t length = strlen(search->name);
    if (strncasecmp(slash + 1, search->name, length) == 0 && strcmp(slash + 1 + length, ".dll") == 0)
        search->found = assembly_file_open(search->file, mapping->path, search->name);
    else if (search->runtime_folder == NULL && strcmp(slash + 1, "System.Private.CoreLib.dll") == 0)
        search->runtime_folder = strndup(mapping->path, (size_t)(slash - mapping->path));
    return !search->found;
}

bool assembly_file_find(struct assembly_file *file, const char *name, const char *folder)
{
    struct search search = {.name = name, .file = file};
    if (strpbrk(name, "/\\") != NULL)
        return false;
    mappings_visit(0, search_mapping, &search);
    search_folder(&search, folder);
    search_folder(&search, search.runtime_folder);
    free(search.runtime_folder);
    return search.found;
}
