#include "shared/collection/draft.h"

#include "shared/support/files.h"
#include "shared/support/windows/descriptors.h"

int descriptor_named(const char *path)
{
    (void)path;
    return -1;
}

int device_open(const char *path)
{
    return descriptor_adopt(win32_open(path, GENERIC_WRITE, OPEN_EXISTING, 0));
}

// It also finds a file that another program has locked, before the work is done.
bool path_is_writable(const char *path)
{
    HANDLE file = win32_open(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0);
    return file != NULL && CloseHandle(file);
}

char *path_follow_links(const char *path)
{
    char *whole = path_whole(path);
    return whole != NULL ? whole : must_duplicate(path);
}

// Windows deletes that name when the file is closed. A file takes its rights from its folder.
bool draft_open(struct destination *destination, const char *target, enum draft_kind kind)
{
    destination->draft_path = draft_name_beside(target);
    DWORD flags = FILE_FLAG_DELETE_ON_CLOSE | (kind == DRAFT_SCRATCH ? FILE_ATTRIBUTE_TEMPORARY : 0);
    destination->file =
        descriptor_adopt(win32_open(destination->draft_path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags));
    return destination->file >= 0;
}

void draft_reserve(struct destination *destination, size_t size)
{
    (void)destination, (void)size;
}

// A second name is not deleted with the first. FAT and some shares have no links, and get a copy.
bool draft_publish(struct destination *destination)
{
    if (destination->durable && !win32_check(FlushFileBuffers(descriptor_handle(destination->file))))
        return false;
    AUTO_FREE char *second = draft_name_beside(destination->target);
    bool is_published = (file_link(destination->draft_path, second) ||
                         file_copy(destination->draft_path, second, &(struct error){0})) &&
                        system_file_rename(second, destination->target);
    int cause = errno;
    if (!is_published)
        system_file_remove(second);
    errno = cause;
    return is_published;
}
