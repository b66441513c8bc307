// Growing a file without the signals that would kill the process. Both are async-signal-safe.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

// Passing RLIMIT_FSIZE raises SIGXFSZ.
static inline bool file_may_grow_to(uint64_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

// For a part that will be mapped: a store into a page with no block behind it raises SIGBUS on a full disk. Sets errno.
static inline bool file_allocate(int file, uint64_t start, uint64_t size)
{
    errno = file_may_grow_to(start + size) ? posix_fallocate(file, (off_t)start, (off_t)size) : EFBIG;
    return errno == 0;
}
