#include "shared/collection/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "shared/support/files.h"
#include "shared/support/memory.h"

enum {
    LINK_LIMIT = 40,
    PRIVATE_MODE = 0600,
    ORDINARY_MODE = 0666,
    RESERVE_SIZE = 8 << 20,
};

// `name` in the folder of `path`.
static char *sibling_path(const char *path, const char *name)
{
    return must_format("%.*s%s", (int)(basename(path) - path), path, name);
}

// No search takes this name for a collection.
static char *temporary_path(const char *target)
{
    uint64_t random = (uint64_t)getpid();
    TEMP_FAILURE_RETRY(getrandom(&random, sizeof random, 0));
    return must_format("%.*s.jitrr-%016" PRIx64 ".tmp", (int)(basename(target) - target), target, random);
}

// Unlike realpath, it also follows a link to a file that does not exist yet.
static char *follow_links(const char *path)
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
    destination->draft_path = temporary_path(target);
    destination->file = open(destination->draft_path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    destination->draft_has_name = destination->file >= 0;
    return destination->file >= 0;
}

// The descriptor that `path` stands for, or -1. Replacing the file behind one would lose what else is written to it.
static int descriptor_named(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    bool is_number = fnmatch("/@(dev|proc/self)/fd/+([0-9])", path, FNM_EXTMATCH) == 0;
    long descriptor = is_number ? strtol(basename(path), NULL, 10) : -1;
    return descriptor <= INT_MAX ? (int)descriptor : -1;
}

static bool open_path(struct destination *destination, const char *path)
{
    if (descriptor_named(path) >= 0) {
        destination->file = fcntl(descriptor_named(path), F_DUPFD_CLOEXEC, 0);
        return destination->file >= 0;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || basename(path)[0] == '\0'))
        return false;
    if (exists && !S_ISREG(old.st_mode)) {
        destination->file = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return destination->file >= 0;
    }
    // A rename would replace a file that its owner has protected.
    if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return false;
    destination->target = follow_links(path);
    if (!open_draft(destination, destination->target, exists ? PRIVATE_MODE : ORDINARY_MODE))
        return false;
    if (exists) {
        // Only root may give a file away, and some file systems have no modes: neither is worth failing for.
        (void)!fchown(destination->file, old.st_uid, old.st_gid);
        fchmod(destination->file, old.st_mode & ACCESSPERMS);
    }
    // On ext4 that makes writing a quarter quicker. But there it would also turn off the flush that keeps a power
    // failure from leaving zeros in place of a replaced file.
    struct statfs system;
    destination->reserves = !exists && fstatfs(destination->file, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC;
    return true;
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
    bool opened = open_draft(destination, inside, PRIVATE_MODE) || fail(destination, error);
    free(inside);
    return opened;
}

bool destination_write(struct destination *destination, const void *bytes, size_t size)
{
    uint64_t start = destination->size;
    destination->size += size;
    if (destination->reserves && start >= RESERVE_SIZE && destination->size > destination->reserved) {
        destination->reserved = destination->size + RESERVE_SIZE;
        destination->reserves =
            fallocate(destination->file, FALLOC_FL_KEEP_SIZE, (off_t)start, (off_t)size + RESERVE_SIZE) == 0;
    }
    return file_write(destination->file, bytes, size);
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
        char *temporary = temporary_path(destination->target);
        destination->draft_has_name = link_draft(destination, temporary);
        free(destination->draft_path);
        destination->draft_path = temporary;
        if (!destination->draft_has_name)
            return false;
    }
    destination->draft_has_name = rename(destination->draft_path, destination->target) != 0;
    return !destination->draft_has_name;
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

bool destination_commit(struct destination *destination, struct error *error)
{
    if (destination->target != NULL && !is_written(destination))
        return fail(destination, error);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool published =
        destination->target == NULL || publish(destination) || error_errno(error, "cannot write %s", destination->name);
    destination_discard(destination);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return published;
}

void destination_discard(struct destination *destination)
{
    if (destination->draft_has_name)
        unlink(destination->draft_path);
    if (destination->file >= 0)
        close(destination->file);
    free(destination->name);
    free(destination->target);
    free(destination->draft_path);
    *destination = (struct destination){.file = -1};
}
