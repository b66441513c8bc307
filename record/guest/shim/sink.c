#include "record/guest/shim/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/guest/log/region.h"
#include "record/guest/shim/status.h"
#include "shared/base/file_room.h"
#include "shared/format/context_list.h"

enum {
    NAME_ROOM = 32
};

static struct {
    pthread_mutex_t lock;
    char path[PATH_MAX]; // without the file's suffix
    char *name;          // in `path`
    uint64_t max_size;
    atomic_bool failed;
    // These three are also read without the lock.
    atomic_int file;
    _Atomic dev_t device;
    _Atomic ino_t inode;
    uint64_t size;
    struct number_table identities;
    struct region listed; // struct listed_context
} sink = {.lock = PTHREAD_MUTEX_INITIALIZER, .file = -1};

bool sink_start(const char *directory, uint64_t run_id, uint64_t max_size, struct error *error)
{
    if (strlen(directory) + NAME_ROOM >= sizeof sink.path)
        return error_set(error, "the path in " VARIABLE_DIRECTORY " is too long");
    if (faccessat(AT_FDCWD, directory, W_OK | X_OK, AT_EACCESS) != 0)
        return error_errno(error, "cannot write in %s", directory);
    sink.name = stpcpy(stpcpy(sink.path, directory), "/");
    sink.max_size = max_size;
    sink_restart(run_id);
    return true;
}

// The program may have closed the descriptor, and its number may now stand for one of the program's own files.
static bool file_is_ours(struct stat *status)
{
    return sink.file >= 0 && fstat(sink.file, status) == 0 && status->st_dev == sink.device &&
           status->st_ino == sink.inode;
}

static void close_file(void)
{
    struct stat status;
    if (file_is_ours(&status))
        close(sink.file);
    sink.file = -1;
}

void sink_restart(uint64_t run_id)
{
    pthread_mutex_init(&sink.lock, NULL);
    close_file();
    sink.identities = (struct number_table){0};
    sink.listed = (struct region){0};
    sink.size = 0;
    snprintf(sink.name, NAME_ROOM, "%016" PRIx64, run_id);
}

bool sink_is_open(void)
{
    if (shim_control->size_reached)
        status_size_reached();
    return !sink.failed && !shim_control->ended && !shim_control->size_reached;
}

static int open_with_suffix(const char *suffix)
{
    char path[PATH_MAX];
    stpcpy(stpcpy(path, sink.path), suffix);
    return open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
}

static bool open_file(void)
{
    close_file();
    int file = open_with_suffix(".mc");
    if (file >= 0 && file <= STDERR_FILENO) {
        // In the place of a closed standard stream it would receive the program's output.
        int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(file);
        file = moved;
    }
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return false;
    sink.file = file;
    sink.device = status.st_dev;
    sink.inode = status.st_ino;
    sink.size = (uint64_t)status.st_size;
    return true;
}

// What a write must know beforehand. It is found out before the lock is taken.
struct outlook {
    bool file_is_intact;
    uint64_t size_limit;
};

static struct outlook look_out(void)
{
    struct stat status;
    return (struct outlook){file_is_ours(&status) && status.st_nlink > 0, file_size_limit()};
}

// Returns an errno, or 0.
static int write_whole(struct span context, struct outlook outlook)
{
    if (!outlook.file_is_intact && !open_file())
        return errno;
    if (sink.size + context.size > outlook.size_limit)
        return EFBIG;
    for (size_t done = 0; done < context.size;) {
        ssize_t written = write(sink.file, context.bytes + done, context.size - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            int failure = written == 0 ? ENOSPC : errno;
            // Should this fail too, readers drop the torn context.
            return done == 0 || ftruncate(sink.file, lseek(sink.file, 0, SEEK_CUR) - (off_t)done) == 0 ? failure
                                                                                                       : errno;
        }
    }
    sink.size += context.size;
    return 0;
}

static bool reserve(size_t size)
{
    if (sink.max_size == 0 || atomic_fetch_add(&shim_control->size, size) + size <= sink.max_size)
        return true;
    status_size_reached();
    return false;
}

// It remembers 95 bits of each identity. Without memory everything is new, and the merge drops the repeats.
static bool is_repeat(const struct identity *identity)
{
    if (sink.identities.slots == NULL && !number_table_reset(&sink.identities, 0))
        return false;
    uint32_t rest = load_u32(identity->bytes + sizeof(uint64_t)) | 1;
    struct number_slot *slot = number_table_search(&sink.identities, load_u64(identity->bytes));
    if (slot->number != 0)
        return slot->number == rest;
    number_table_fill(&sink.identities, slot, load_u64(identity->bytes), rest);
    return false;
}

bool sink_append(struct span context, const struct identity *identity, bool keeps_repeats)
{
    int program_errno = errno;
    bool written = false;
    struct outlook outlook = look_out();
    pthread_mutex_lock(&sink.lock);
    if (sink_is_open() && !keeps_repeats && is_repeat(identity)) {
        shim_facts->repeated++;
        written = true;
    } else if (sink_is_open() && reserve(context.size)) {
        int failure = write_whole(context, outlook);
        written = failure == 0;
        if (written) {
            struct listed_context listed = {sink.size - context.size, context.size, *identity};
            region_append(&sink.listed, &listed, sizeof listed);
        } else {
            sink.failed = true;
            status_write_error(failure);
        }
    }
    if (!written)
        close_file();
    pthread_mutex_unlock(&sink.lock);
    errno = program_errno;
    return written;
}

void sink_write_list(void)
{
    if (pthread_mutex_trylock(&sink.lock) != 0)
        return;
    int file = sink_is_open() && sink.listed.size > 0 && file_may_grow_to(sink.listed.size)
                   ? open_with_suffix(CONTEXT_LIST_SUFFIX)
                   : -1;
    if (file >= 0) {
        // A list that is cut short does not cover the contexts, and is not used.
        (void)!write(file, sink.listed.bytes, sink.listed.size);
        close(file);
    }
    pthread_mutex_unlock(&sink.lock);
}
