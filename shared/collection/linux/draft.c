#include "shared/collection/draft.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "shared/support/files.h"

enum {
    LINK_LIMIT = 40,
    PRIVATE_MODE = 0600,
    ORDINARY_MODE = 0666,
    RESERVE_SIZE = 8 << 20,
};

int descriptor_named(const char *path)
{
    if (strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    bool is_number = fnmatch("/@(dev|proc/self)/fd/+([0-9])", path, FNM_EXTMATCH) == 0;
    long descriptor = is_number ? strtol(basename(path), NULL, 10) : -1;
    return descriptor <= INT_MAX ? (int)descriptor : -1;
}

int device_open(const char *path)
{
    return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
}

bool path_is_writable(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

// `name` in the folder of `path`.
static char *sibling_path(const char *path, const char *name)
{
    return must_format("%.*s%s", (int)(basename(path) - path), path, name);
}

// Unlike realpath, it also follows a link to a file that does not exist yet.
char *path_follow_links(const char *path)
{
    char *target = must_duplicate(path);
    char link[PATH_MAX];
    for (int i = 0; i < LINK_LIMIT; i++) {
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = '\0';
        char *next = link[0] == '/' ? must_duplicate(link) : sibling_path(target, link);
        free(target);
        target = next;
    }
    return target;
}

// A file with no name leaves nothing behind, however the process ends. Some file systems have none.
static bool open_draft(struct destination *destination, const char *target, mode_t mode)
{
    char *folder = sibling_path(target, ".");
    destination->file = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    free(folder);
    if (destination->file >= 0) {
        destination->draft_path = must_format("/proc/self/fd/%d", destination->file);
        if (access(destination->draft_path, F_OK) == 0)
            return true;
        free(destination->draft_path);
        close(destination->file);
    }
    destination->draft_path = draft_name_beside(target);
    destination->file = open(destination->draft_path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    destination->draft_has_name = destination->file >= 0;
    return destination->file >= 0;
}

bool draft_open(struct destination *destination, const char *target, enum draft_kind kind)
{
    if (!open_draft(destination, target, kind == DRAFT_NEW ? ORDINARY_MODE : PRIVATE_MODE))
        return false;
    struct stat old;
    if (kind == DRAFT_REPLACING && stat(target, &old) == 0) {
        // Only root may give a file away, and some file systems have no modes: neither is worth failing for.
        (void)!fchown(destination->file, old.st_uid, old.st_gid);
        fchmod(destination->file, old.st_mode & ACCESSPERMS);
    }
    // On ext4 that makes writing a quarter quicker. But there it would also turn off the flush that keeps a power
    // failure from leaving zeros in place of a replaced file.
    struct statfs system;
    destination->reserves =
        kind == DRAFT_NEW && fstatfs(destination->file, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC;
    return true;
}

void draft_reserve(struct destination *destination, size_t size)
{
    uint64_t start = destination->size;
    if (destination->reserves && start >= RESERVE_SIZE && start + size > destination->reserved) {
        destination->reserved = start + size + RESERVE_SIZE;
        destination->reserves =
            fallocate(destination->file, FALLOC_FL_KEEP_SIZE, (off_t)start, (off_t)size + RESERVE_SIZE) == 0;
    }
}

static bool link_draft(const struct destination *destination, const char *path)
{
    return linkat(AT_FDCWD, destination->draft_path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool publish(struct destination *destination)
{
    if (!destination->draft_has_name) {
        if (link_draft(destination, destination->target))
            return true;
        // A link cannot replace a file, so the draft has a name of its own for a moment.
        char *temporary = draft_name_beside(destination->target);
        destination->draft_has_name = link_draft(destination, temporary);
        free(destination->draft_path);
        destination->draft_path = temporary;
        if (!destination->draft_has_name)
            return false;
    }
    bool is_renamed = rename(destination->draft_path, destination->target) == 0;
    if (!is_renamed)
        unlink(destination->draft_path);
    destination->draft_has_name = false;
    return is_renamed;
}

// A network file system may report a failed write only when a descriptor is closed.
static bool is_written(const struct destination *destination)
{
    if (destination->reserved > 0 && ftruncate(destination->file, (off_t)destination->size) != 0)
        return false;
    if (destination->durable && fsync(destination->file) != 0)
        return false;
    int copy = fcntl(destination->file, F_DUPFD_CLOEXEC, 0);
    return copy < 0 || close(copy) == 0;
}

bool draft_publish(struct destination *destination)
{
    if (!is_written(destination))
        return false;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool published = publish(destination);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return published;
}
