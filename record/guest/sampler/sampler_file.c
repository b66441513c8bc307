#include "record/guest/sampler/sampler_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    GROWTH = 32 << 10,
    // Address space for 16 million compiles. Only what the file has grown to is touched.
    MAPPED_SIZE = 128 << 20,
};

// No descriptor is kept, since the program may close it.
static char *file_path;
static size_t file_size;

// A store into a hole on a full disk would raise SIGBUS, and passing the limit on files SIGXFSZ.
static bool grow(int file, size_t size)
{
    struct rlimit limit;
    if (size > MAPPED_SIZE || (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur))
        errno = EFBIG;
    else
        errno = posix_fallocate(file, (off_t)file_size, (off_t)(size - file_size));
    if (errno == 0)
        file_size = size;
    return errno == 0;
}

struct mapped_samples *samples_file_create(const char *path, uint64_t run_id, struct error *error)
{
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        error_errno(error, "cannot create %s", path);
        return NULL;
    }
    struct mapped_samples *samples = MAP_FAILED;
    file_path = realpath(path, NULL);
    if (file_path != NULL && grow(file, GROWTH))
        samples = mmap(NULL, MAPPED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (samples == MAP_FAILED) {
        error_errno(error, "cannot write %s", path);
        unlink(path);
        samples = NULL;
    } else {
        memcpy(samples->header.magic, SIDE_FILE_OPENING, NOTES_MAGIC_SIZE);
        samples->header.run_id = run_id;
    }
    close(file);
    return samples;
}

bool samples_file_reserve(uint32_t compile_number)
{
    size_t offset = sizeof(struct mapped_samples) + compile_number * sizeof(uint64_t);
    if (offset < file_size)
        return true;
    int file = open(file_path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    bool grown = grow(file, (offset / GROWTH + 1) * GROWTH);
    close(file);
    return grown;
}
