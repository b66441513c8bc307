#include "record/control/pending.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The process may have written some or all of them, or died in a write before theirs. Should this fail, readers report
// a torn context.
static void complete_half(int file, const struct pending_contexts *half)
{
    struct stat status;
    if (half->size > sizeof half->bytes || fstat(file, &status) != 0)
        return;
    uint64_t size = (uint64_t)status.st_size;
    if (size < half->offset + half->size)
        (void)!pwrite(file, half->bytes, half->size, (off_t)(size < half->offset ? size : half->offset));
}

static void complete(int directory, const char *name, int run_length)
{
    static struct pending_file pending;
    int file = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    ssize_t size = read(file, &pending, sizeof pending);
    close(file);
    // On a full disk this makes the room.
    unlinkat(directory, name, 0);
    char contexts[NAME_MAX + 1];
    snprintf(contexts, sizeof contexts, "%.*s.mc", run_length, name);
    if (size != sizeof pending ||
        (file = openat(directory, contexts, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)) < 0)
        return;
    bool first = pending.halves[1].offset < pending.halves[0].offset;
    complete_half(file, &pending.halves[first]);
    complete_half(file, &pending.halves[!first]);
    close(file);
}

void pending_complete_all(const char *directory)
{
    DIR *files = opendir(directory);
    if (files == NULL)
        return;
    for (const struct dirent *file; (file = readdir(files)) != NULL;) {
        const char *suffix = strrchr(file->d_name, '.');
        if (suffix != NULL && strcmp(suffix, PENDING_SUFFIX) == 0)
            complete(dirfd(files), file->d_name, (int)(suffix - file->d_name));
    }
    closedir(files);
}
