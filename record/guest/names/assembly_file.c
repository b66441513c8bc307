#include "record/guest/names/modules.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/guest/names/mappings.h"

struct search {
    const char *name;
    metadata_user *use;
    void *state;
    bool found;
    char *runtime_folder;
};

static void search_image(struct search *search, const uint8_t *at, const uint8_t *end)
{
    struct metadata metadata;
    for (; (at = memmem(at, (size_t)(end - at), METADATA_OPENING, METADATA_OPENING_SIZE)) != NULL; at++) {
        if (metadata_open(&metadata, (struct span){at, (size_t)(end - at)}) &&
            strcasecmp(metadata_assembly_name(&metadata), search->name) == 0) {
            search->use(&metadata, search->state);
            search->found = true;
            return;
        }
    }
}

static void search_file(struct search *search, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return;
    struct stat status;
    size_t size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    uint8_t *image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (image != MAP_FAILED) {
        search_image(search, image, image + size);
        munmap(image, size);
    }
}

static void search_folder(struct search *search, const char *folder)
{
    char *path;
    if (!search->found && folder != NULL && asprintf(&path, "%s/%s.dll", folder, search->name) >= 0) {
        search_file(search, path);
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
        search_file(search, mapping->path);
    else if (search->runtime_folder == NULL && strcmp(slash + 1, "System.Private.CoreLib.dll") == 0)
        search->runtime_folder = strndup(mapping->path, (size_t)(slash - mapping->path));
    return !search->found;
}

void assembly_file_read(const char *name, const char *folder, metadata_user *use, void *state)
{
    struct search search = {.name = name, .use = use, .state = state};
    if (strchr(name, '/') != NULL)
        return;
    mappings_visit(search_mapping, &search);
    search_folder(&search, folder);
    search_folder(&search, search.runtime_folder);
    free(search.runtime_folder);
}
