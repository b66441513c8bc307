#include "shared/support/files.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

// Another program may have left a shared pipe or terminal non-blocking.
static bool should_retry(int file, short event)
{
    if (errno == EAGAIN)
        return poll(&(struct pollfd){.fd = file, .events = event}, 1, -1) >= 0 || errno == EINTR;
    return errno == EINTR;
}

ssize_t file_read_some(int file, void *to, size_t size)
{
    ssize_t count;
    do
        count = read(file, to, size);
    while (count < 0 && should_retry(file, POLLIN));
    return count;
}

bool file_read_at(int file, void *to, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(pread(file, (uint8_t *)to + done, size - done, (off_t)(offset + done)));
        if (count == 0)
            errno = ENODATA;
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool write_all(int file, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!should_retry(file, POLLOUT))
            return false;
    }
    return true;
}

bool file_write(int file, const void *bytes, size_t size)
{
    // Blocked rather than ignored, since the programs that jitrr starts would inherit that.
    sigset_t too_large;
    sigset_t before;
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &too_large, &before);
    bool written = write_all(file, bytes, size);
    int cause = errno;
    if (!written && cause == EFBIG)
        sigtimedwait(&too_large, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return written;
}

bool file_is_same(const struct stat *left, const struct stat *right)
{
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

bool path_ends_with(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && strcasecmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

const char *temporary_files_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : "/tmp";
}

bool path_names_collection(const char *path)
{
    return path_ends_with(path, ".mc") || path_ends_with(path, ".mch") || path_ends_with(path, ".mc.gz") ||
           path_ends_with(path, ".mch.gz");
}
