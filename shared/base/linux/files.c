#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "shared/base/system.h"

file_handle system_file_open(const char *path, enum file_use use)
{
    static const int modes[] = {
        [FILE_TO_READ] = O_RDONLY | O_NOCTTY,
        [FILE_TO_WRITE] = O_WRONLY | O_TRUNC | O_CREAT,
        [FILE_TO_LOG] = O_WRONLY | O_APPEND | O_CREAT,
        [FILE_TO_APPEND] = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW,
        [FILE_TO_REPLACE] = O_WRONLY | O_TRUNC | O_CREAT | O_NOFOLLOW,
        [FILE_TO_CREATE] = O_RDWR | O_CREAT | O_EXCL,
        [FILE_TO_CHANGE] = O_RDWR | O_NOFOLLOW,
    };
    int file = open(path, modes[use] | O_CLOEXEC, 0666);
    if (use != FILE_TO_APPEND || file < 0 || file > STDERR_FILENO)
        return file;
    // In the place of a closed standard stream it would receive the program's output.
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

bool system_file_close(file_handle file)
{
    return close((int)file) == 0;
}

static uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool take_facts(const struct stat *status, struct file_facts *facts)
{
    *facts = (struct file_facts){.size = (uint64_t)status->st_size,
                                 .device = status->st_dev,
                                 .number = status->st_ino,
                                 .modified = nanoseconds_of(status->st_mtim),
                                 .changed = nanoseconds_of(status->st_ctim),
                                 .is_regular = S_ISREG(status->st_mode),
                                 .is_folder = S_ISDIR(status->st_mode),
                                 .is_deleted = status->st_nlink == 0};
    return true;
}

bool system_file_examine(file_handle file, struct file_facts *facts)
{
    struct stat status;
    return fstat((int)file, &status) == 0 && take_facts(&status, facts);
}

bool path_examine(const char *path, struct file_facts *facts)
{
    struct stat status;
    return stat(path, &status) == 0 && take_facts(&status, facts);
}

int64_t system_file_read(file_handle file, void *bytes, size_t size)
{
    return TEMP_FAILURE_RETRY(read((int)file, bytes, size));
}

int64_t system_file_write(file_handle file, const void *bytes, size_t size)
{
    return TEMP_FAILURE_RETRY(write((int)file, bytes, size));
}

bool system_file_take_back(file_handle file, size_t size)
{
    return ftruncate((int)file, lseek((int)file, 0, SEEK_CUR) - (off_t)size) == 0;
}

uint64_t system_file_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

bool system_file_allocate(file_handle file, uint64_t start, uint64_t size)
{
    errno = file_may_grow_to(start + size) ? posix_fallocate((int)file, (off_t)start, (off_t)size) : EFBIG;
    return errno == 0;
}

void *system_file_map_shared(file_handle file, size_t size)
{
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, (int)file, 0);
    return mapped != MAP_FAILED ? mapped : NULL;
}

void system_file_open_up(file_handle file, const char *folder)
{
    struct stat status;
    fchmod((int)file, stat(folder, &status) == 0 ? status.st_mode & 0666 : 0600);
}

bool system_file_rename(const char *path, const char *new_path)
{
    return rename(path, new_path) == 0;
}

bool system_file_remove(const char *path)
{
    return unlink(path) == 0;
}

bool system_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool system_folder_make(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool system_folder_is_writable(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK | X_OK, AT_EACCESS) == 0;
}

bool file_map(const char *path, struct span *file)
{
    // Opening a device can have effects.
    struct stat status;
    errno = ENOEXEC;
    int descriptor = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0
                         ? open(path, O_RDONLY | O_CLOEXEC)
                         : -1;
    if (descriptor < 0)
        return false;
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    *file = (struct span){mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0), size};
    close(descriptor);
    return file->bytes != MAP_FAILED;
}

void file_unmap(struct span file)
{
    munmap((void *)file.bytes, file.size);
}
