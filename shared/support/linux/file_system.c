#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "shared/support/files.h"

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

int file_open(const char *path, enum file_use use)
{
    return (int)system_file_open(path, use);
}

int file_open_at_once(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

int file_open_growing(const char *path)
{
    return open(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
}

FILE *file_open_stream(const char *path, const char *mode)
{
    return fopen(path, (char[]){mode[0], 'e', '\0'});
}

int file_duplicate(int file)
{
    return fcntl(file, F_DUPFD_CLOEXEC, 0);
}

bool file_examine(int file, struct file_facts *facts)
{
    return system_file_examine(file, facts);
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

ssize_t file_read_some_at(int file, void *to, size_t size, uint64_t offset)
{
    return TEMP_FAILURE_RETRY(pread(file, to, size, (off_t)offset));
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

bool file_write_at(int file, const void *bytes, size_t size, uint64_t offset)
{
    return pwrite(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

size_t files_raise_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0 ? limit.rlim_max
                                                                                           : limit.rlim_cur;
}

bool file_copy(const char *from, const char *to, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer bytes = {0};
    struct stat status;
    if (stat(from, &status) != 0 || !file_read_whole(from, &bytes, SIZE_MAX))
        return error_errno(error, "cannot read %s", from);
    int file = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, (status.st_mode & ACCESSPERMS) | S_IWUSR);
    bool is_saved = file >= 0 && file_write(file, bytes.bytes, bytes.size);
    is_saved &= file >= 0 && close(file) == 0;
    return is_saved || error_errno(error, "cannot write %s", to);
}

bool file_link(const char *path, const char *new_path)
{
    return link(path, new_path) == 0;
}

void file_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool path_is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

bool path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool path_is_trusted(const char *path, const char *neighbour, const struct text_list *places)
{
    (void)path, (void)neighbour, (void)places;
    return true;
}

char *folder_current(void)
{
    return getcwd(NULL, 0);
}

bool folder_read(const char *path, struct text_list *names)
{
    DIR *listing = opendir(path);
    if (listing == NULL)
        return false;
    for (struct dirent *entry; errno = 0, (entry = readdir(listing)) != NULL;)
        text_list_add(names, entry->d_name);
    bool is_whole = errno == 0;
    closedir(listing);
    return is_whole;
}

bool folder_remove(const char *path)
{
    return rmdir(path) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

void folder_remove_all(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *temporary_files_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : "/tmp";
}

int temporary_file_create(void)
{
    AUTO_FREE char *path = must_format("%s/jitrr-XXXXXX", temporary_files_folder());
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

char *temporary_folder_create(const char *parent)
{
    AUTO_FREE char *folder = must_format("%s/jitrr-XXXXXX", parent);
    return mkdtemp(folder) != NULL ? must_duplicate(folder) : NULL;
}
