// Growing a file without the signals that would kill the process. All are async-signal-safe.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

// Passing RLIMIT_FSIZE raises SIGXFSZ.
static inline uint64_t file_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

static inline bool file_may_grow_to(uint64_t size)
{
    return size <= file_size_limit();
}

// For a part that will be mapped: a store into a page with no block behind it raises SIGBUS on a full disk. Sets errno.
static inline bool file_allocate(int file, uint64_t start, uint64_t size)
{
    errno = file_may_grow_to(start + size) ? posix_fallocate(file, (off_t)start, (off_t)size) : EFBIG;
    return errno == 0;
}
