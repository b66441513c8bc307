// The side file, mapped so that the signal handler counts straight into it and a killed process loses nothing.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/guest/sampler/parts.h"
#include "shared/base/file_room.h"

enum {
    GROWTH = 32 << 10,
    // Address space for 16 million compiles. Only what the file has grown to is touched.
    MAPPED_SIZE = 128 << 20,
};

// No descriptor is kept, since the program may close it.
static char *file_path;
static size_t file_size;

static bool grow(int file, size_t size)
{
    errno = EFBIG;
    if (size > MAPPED_SIZE || !file_allocate(file, file_size, size - file_size))
        return false;
    file_size = size;
    return true;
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
