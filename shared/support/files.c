#include "shared/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "shared/base/system.h"

static void do_nothing(int number)
{
    (void)number;
}

// Handled rather than ignored or blocked, since the programs that jitrr starts would inherit those.
__attribute__((constructor)) static void survive_file_size_limit(void)
{
    struct sigaction inherited;
    if (sigaction(SIGXFSZ, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
        sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
}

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

bool file_read_rest(int file, struct buffer *to, size_t limit)
{
    char block[1 << 14];
    ssize_t count;
    for (size_t done = 0; (count = file_read_some(file, block, sizeof block)) > 0;) {
        buffer_append(to, block, (size_t)count);
        done += (size_t)count;
        if (done > limit) {
            errno = EFBIG;
            return false;
        }
    }
    return count == 0;
}

bool file_read_whole(const char *path, struct buffer *to, size_t limit)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0)
        return false;
    bool is_read = file_read_rest(file, to, limit);
    close(file);
    return is_read;
}

bool file_hash(const char *path, struct identity *hash)
{
    struct span file;
    bool is_mapped = file_map(path, &file);
    *hash = is_mapped ? hash_128(file.bytes, file.size) : (struct identity){0};
    if (is_mapped)
        file_unmap(file);
    return is_mapped;
}

bool file_write(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, (const uint8_t *)bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!should_retry(file, POLLOUT))
            return false;
    }
    return true;
}

static bool save(const char *path, struct span bytes, mode_t mode, struct error *error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    bool is_saved = file >= 0 && file_write(file, bytes.bytes, bytes.size);
    is_saved &= file >= 0 && close(file) == 0;
    return is_saved || error_errno(error, "cannot write %s", path);
}

bool file_save_text(const char *path, const char *text, struct error *error)
{
    return save(path, (struct span){(const uint8_t *)text, strlen(text)}, DEFFILEMODE, error);
}

bool file_copy(const char *from, const char *to, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer bytes = {0};
    struct stat status;
    if (stat(from, &status) != 0 || !file_read_whole(from, &bytes, SIZE_MAX))
        return error_errno(error, "cannot read %s", from);
    return save(to, (struct span){bytes.bytes, bytes.size}, (status.st_mode & ACCESSPERMS) | S_IWUSR, error);
}

bool file_is_same(const struct stat *left, const struct stat *right)
{
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

bool path_ends_with(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && strcasecmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

char *path_with_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(basename(path), '.');
    return must_format("%.*s%s", (int)(dot != NULL ? (size_t)(dot - path) : strlen(path)), path, suffix);
}

char *path_folder(const char *path)
{
    int length = (int)(basename(path) - path);
    return length > 0 ? must_format("%.*s", length, path) : must_duplicate("./");
}

bool path_names_collection(const char *path)
{
    return path_ends_with(path, ".mc") || path_ends_with(path, ".mch") || path_ends_with(path, ".mc.gz") ||
           path_ends_with(path, ".mch.gz");
}

bool folder_make_all(const char *path, struct error *error)
{
    struct stat status;
    const char *end = path;
    bool is_there;
    do {
        end = strchrnul(end + (*end == '/'), '/');
        AUTO_FREE char *part = must_format("%.*s", (int)(end - path), path);
        is_there = mkdir(part, ACCESSPERMS) == 0 ||
                   (errno == EEXIST && (*end != '\0' || (stat(part, &status) == 0 && S_ISDIR(status.st_mode)))) ||
                   error_errno(error, "cannot make the folder %s", path);
    } while (is_there && *end != '\0');
    return is_there;
}

bool folder_make_writable(const char *path, struct error *error)
{
    AUTO_FREE char *inside = must_format("%s/.", path);
    return folder_make_all(path, error) &&
           (access(inside, W_OK) == 0 || error_errno(error, "cannot write in %s", path));
}

const char *temporary_files_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : "/tmp";
}

int temporary_file_open(struct error *error)
{
    AUTO_FREE char *path = must_format("%s/jitrr-XXXXXX", temporary_files_folder());
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        error_errno(error, "cannot make a temporary file in %s", temporary_files_folder());
    else
        unlink(path);
    return file;
}

char *temporary_folder_make(struct error *error)
{
    return temporary_folder_make_in(temporary_files_folder(), error);
}

char *temporary_folder_make_in(const char *parent, struct error *error)
{
    char *folder = must_format("%s/jitrr-XXXXXX", parent);
    if (mkdtemp(folder) != NULL)
        return folder;
    error_errno(error, "cannot make a folder in %s", parent);
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

void temporary_folder_remove(char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
