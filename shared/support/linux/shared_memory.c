#include "shared/support/shared_memory.h"

#include <sys/mman.h>

void *shared_memory_map(size_t size, struct error *error)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        error_errno(error, SHARED_MEMORY_FAILURE);
    return memory != MAP_FAILED ? memory : NULL;
}

void shared_memory_unmap(void *memory, size_t size)
{
    munmap(memory, size);
}

bool shared_memory_protect(void *pages, size_t size, bool is_writable)
{
    return mprotect(pages, size, PROT_READ | (is_writable ? PROT_WRITE : 0)) == 0;
}

void shared_memory_discard(void *pages, size_t size)
{
    madvise(pages, size, MADV_REMOVE);
}
