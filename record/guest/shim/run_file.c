#include "record/guest/shim/run_file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/control/control.h"
#include "shared/base/file_room.h"
#include "shared/format/unfinished.h"

enum {
    NAME_ROOM = 48
};

static struct {
    char path[PATH_MAX]; // without the suffix
    char *name;          // in `path`
    int file;
    dev_t device;
    ino_t inode;
    uint64_t size;
} run = {.file = -1};

bool run_file_start(const char *directory, struct error *error)
{
    if (strlen(directory) + NAME_ROOM >= sizeof run.path)
        return error_set(error, "the path in " VARIABLE_DIRECTORY " is too long");
    if (faccessat(AT_FDCWD, directory, W_OK | X_OK, AT_EACCESS) != 0)
        return error_errno(error, "cannot write in %s", directory);
    run.name = stpcpy(stpcpy(run.path, directory), "/");
    return true;
}

// The program may have closed the descriptor, and its number may now stand for one of the program's own files.
static bool file_is_ours(struct stat *status)
{
    return run.file >= 0 && fstat(run.file, status) == 0 && status->st_dev == run.device && status->st_ino == run.inode;
}

void run_file_close(void)
{
    struct stat status;
    if (file_is_ours(&status))
        close(run.file);
    run.file = -1;
}

void run_file_restart(uint64_t run_id)
{
    run_file_close();
    snprintf(run.name, NAME_ROOM, "%016" PRIx64, run_id);
}

static const char *path_beside(const char *suffix)
{
    static char path[PATH_MAX]; // a signal handler has little stack
    stpcpy(stpcpy(path, run.path), suffix);
    return path;
}

int run_file_open_beside(const char *suffix, int mode)
{
    return open(path_beside(suffix), mode | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
}

static const char *unfinished_path(uint32_t compile_number)
{
    static char path[PATH_MAX];
    char *at = stpcpy(stpcpy(path, run.path), UNFINISHED_INFIX);
    for (int shift = 28; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[compile_number >> shift & 0xf];
    stpcpy(at, ".mc");
    return path;
}

void run_file_replace_unfinished(uint32_t compile_number, struct span context)
{
    static const char draft[] = ".draft";
    int file = file_may_grow_to(context.size) ? run_file_open_beside(draft, O_WRONLY | O_TRUNC) : -1;
    if (file < 0)
        return;
    bool is_whole = write(file, context.bytes, context.size) == (ssize_t)context.size;
    if (close(file) != 0 || !is_whole || rename(path_beside(draft), unfinished_path(compile_number)) != 0)
        unlink(path_beside(draft));
}

void run_file_remove_unfinished(uint32_t compile_number)
{
    unlink(unfinished_path(compile_number));
}

static bool open_file(void)
{
    run_file_close();
    int file = run_file_open_beside(".mc", O_WRONLY | O_APPEND);
    if (file >= 0 && file <= STDERR_FILENO) {
        // In the place of a closed standard stream it would receive the program's output.
        int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(file);
        file = moved;
    }
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return false;
    run.file = file;
    run.device = status.st_dev;
    run.inode = status.st_ino;
    run.size = (uint64_t)status.st_size;
    return true;
}

int run_file_append(struct span contexts)
{
    struct stat status;
    if (!(file_is_ours(&status) && status.st_nlink > 0) && !open_file())
        return errno;
    if (!file_may_grow_to(run.size + contexts.size))
        return EFBIG;
    for (size_t done = 0; done < contexts.size;) {
        ssize_t written = write(run.file, contexts.bytes + done, contexts.size - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            int failure = written == 0 ? ENOSPC : errno;
            // Should this fail too, readers drop the torn context.
            return done == 0 || ftruncate(run.file, lseek(run.file, 0, SEEK_CUR) - (off_t)done) == 0 ? failure : errno;
        }
    }
    run.size += contexts.size;
    return 0;
}
