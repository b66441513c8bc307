#include "shared/collection/destination.h"

#include <errno.h>
#include <inttypes.h>

#include "shared/collection/draft.h"
#include "shared/support/files.h"

char *draft_name_beside(const char *target)
{
    return must_format("%.*s.jitrr-%016" PRIx64 ".tmp", (int)(path_name(target) - target), target, process_random());
}

static bool open_path(struct destination *destination, const char *path)
{
    int descriptor = strcmp(path, "-") == 0 ? STDOUT_FILENO : descriptor_named(path);
    if (descriptor >= 0)
        return (destination->file = file_duplicate(descriptor)) >= 0;
    struct file_facts old;
    bool exists = path_examine(path, &old);
    if (!exists && (errno != ENOENT || path_name(path)[0] == '\0'))
        return false;
    if (exists && !old.is_regular)
        return (destination->file = device_open(path)) >= 0;
    // A rename would replace a file that its owner has protected.
    if (exists && !path_is_writable(path))
        return false;
    destination->target = path_follow_links(path);
    return draft_open(destination, destination->target, exists ? DRAFT_REPLACING : DRAFT_NEW);
}

static bool fail(struct destination *destination, struct error *error)
{
    error_errno(error, "cannot write %s", destination->name);
    destination_discard(destination);
    return false;
}

bool destination_open(struct destination *destination, const char *path, struct error *error)
{
    *destination =
        (struct destination){.file = -1, .name = must_duplicate(strcmp(path, "-") ? path : "standard output")};
    return open_path(destination, path) || fail(destination, error);
}

bool destination_open_scratch(struct destination *destination, struct error *error)
{
    const char *folder = temporary_files_folder();
    *destination = (struct destination){.file = -1, .name = must_format("a temporary file in %s", folder)};
    char *inside = must_format("%s/", folder);
    bool opened = draft_open(destination, inside, DRAFT_SCRATCH) || fail(destination, error);
    free(inside);
    return opened;
}

bool destination_write(struct destination *destination, const void *bytes, size_t size)
{
    draft_reserve(destination, size);
    destination->size += size;
    return file_write(destination->file, bytes, size);
}

bool destination_commit(struct destination *destination, struct error *error)
{
    if (destination->target != NULL && !draft_publish(destination))
        return fail(destination, error);
    destination_discard(destination);
    return true;
}

void destination_discard(struct destination *destination)
{
    if (destination->draft_has_name)
        system_file_remove(destination->draft_path);
    if (destination->file >= 0)
        close(destination->file);
    free(destination->name);
    free(destination->target);
    free(destination->draft_path);
    *destination = (struct destination){.file = -1};
}
