#include "record/guest/shim/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/control/pending.h"
#include "record/guest/log/region.h"
#include "record/guest/shim/status.h"
#include "shared/base/file_room.h"
#include "shared/format/context_list.h"

enum {
    NAME_ROOM = 32,
    // A process that writes less is not worth another file.
    SIZE_TO_GATHER_FROM = 1 << 20,
};

static struct {
    pthread_mutex_t lock;
    char path[PATH_MAX]; // without the file's suffix
    char *name;          // in `path`
    uint64_t max_size;
    atomic_bool failed;
    int file;
    dev_t device;
    ino_t inode;
    uint64_t size;
    bool is_attended;
    bool may_gather;
    struct pending_contexts *pending;
    struct number_table identities;
    struct region listed; // struct listed_context
} sink = {.lock = PTHREAD_MUTEX_INITIALIZER, .file = -1};

bool sink_start(const char *directory, uint64_t run_id, uint64_t max_size, bool is_attended, struct error *error)
{
    if (strlen(directory) + NAME_ROOM >= sizeof sink.path)
        return error_set(error, "the path in " VARIABLE_DIRECTORY " is too long");
    if (faccessat(AT_FDCWD, directory, W_OK | X_OK, AT_EACCESS) != 0)
        return error_errno(error, "cannot write in %s", directory);
    sink.name = stpcpy(stpcpy(sink.path, directory), "/");
    sink.max_size = max_size;
    sink.is_attended = is_attended;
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
    sink.may_gather = sink.is_attended;
    sink.pending = NULL;
    snprintf(sink.name, NAME_ROOM, "%016" PRIx64, run_id);
}

bool sink_is_open(void)
{
    if (shim_control->size_reached)
        status_size_reached();
    return !sink.failed && !shim_control->ended && !shim_control->size_reached;
}

static int open_with_suffix(const char *suffix, int mode)
{
    static char path[PATH_MAX]; // a signal handler has little stack
    stpcpy(stpcpy(path, sink.path), suffix);
    return open(path, mode | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
}

static bool open_file(void)
{
    close_file();
    int file = open_with_suffix(".mc", O_WRONLY | O_APPEND);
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

// Returns an errno, or 0.
static int write_whole(struct span context)
{
    struct stat status;
    if (!(file_is_ours(&status) && status.st_nlink > 0) && !open_file())
        return errno;
    if (!file_may_grow_to(sink.size + context.size))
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

static void start_gathering(void)
{
    sink.may_gather = false;
    // What is pending must fit later.
    int file = file_size_limit() == RLIM_INFINITY ? open_with_suffix(PENDING_SUFFIX, O_RDWR | O_EXCL) : -1;
    if (file < 0)
        return;
    void *mapped = MAP_FAILED;
    if (file_allocate(file, 0, sizeof *sink.pending))
        mapped = mmap(NULL, sizeof *sink.pending, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    sink.pending = mapped != MAP_FAILED ? mapped : NULL;
    close(file);
}

static size_t pending_size(void)
{
    return sink.pending != NULL ? sink.pending->size : 0;
}

// Returns an errno, or 0. After a failure the contexts stay pending, for the launcher.
static int write_pending(void)
{
    int failure = pending_size() > 0 ? write_whole((struct span){sink.pending->bytes, pending_size()}) : 0;
    if (failure == 0 && sink.pending != NULL)
        sink.pending->size = 0;
    return failure;
}

// Returns an errno, or 0.
static int take(struct span context)
{
    if (sink.may_gather && sink.size >= SIZE_TO_GATHER_FROM)
        start_gathering();
    struct pending_contexts *pending = sink.pending;
    bool is_gathered = pending != NULL && context.size <= sizeof pending->bytes / 2;
    int failure = !is_gathered || pending->size + context.size > sizeof pending->bytes ? write_pending() : 0;
    if (failure != 0 || !is_gathered)
        return failure != 0 ? failure : write_whole(context);
    pending->offset = sink.size;
    memcpy(pending->bytes + pending->size, context.bytes, context.size);
    pending->size += context.size;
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
    pthread_mutex_lock(&sink.lock);
    if (sink_is_open() && !keeps_repeats && is_repeat(identity)) {
        shim_facts->repeated++;
        written = true;
    } else if (sink_is_open() && reserve(context.size)) {
        int failure = take(context);
        written = failure == 0;
        if (written && sink.is_attended) {
            struct listed_context listed = {sink.size + pending_size() - context.size, context.size, *identity};
            region_append(&sink.listed, &listed, sizeof listed);
        } else if (!written) {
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

void sink_finish(void)
{
    if (pthread_mutex_trylock(&sink.lock) != 0)
        return;
    bool is_whole = sink.listed.size > 0 && sink_is_open() && write_pending() == 0;
    int file = is_whole && file_may_grow_to(sink.listed.size) ? open_with_suffix(CONTEXT_LIST_SUFFIX, O_WRONLY) : -1;
    if (file >= 0) {
        // A list that is cut short does not cover the contexts, and is not used.
        (void)!write(file, sink.listed.bytes, sink.listed.size);
        close(file);
    }
    pthread_mutex_unlock(&sink.lock);
}
