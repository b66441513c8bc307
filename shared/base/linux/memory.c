#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "shared/base/system.h"

static void *or_null(void *pages)
{
    return pages != MAP_FAILED ? pages : NULL;
}

void *pages_grow(void *pages, size_t size, size_t new_size)
{
    return or_null(pages == NULL ? mmap(NULL, new_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                 : mremap(pages, size, new_size, MREMAP_MAYMOVE));
}

void pages_free(void *pages, size_t size)
{
    munmap(pages, size);
}

void pages_shrink(void *pages, size_t size, size_t new_size)
{
    munmap((char *)pages + new_size, size - new_size);
}

void *pages_reserve(size_t size)
{
    return or_null(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

// The kernel does so when a page is touched.
bool pages_commit(void *pages, size_t size)
{
    (void)pages;
    (void)size;
    return true;
}

void pages_prefer_large(void *pages, size_t size)
{
    madvise(pages, size, MADV_HUGEPAGE);
}

bool page_is_mapped(uint64_t page)
{
    int saved = errno;
    bool mapped = msync((void *)(uintptr_t)page, 1, MS_ASYNC) == 0; // NOLINT(performance-no-int-to-ptr)
    errno = saved;
    return mapped;
}

// START-END PERMISSIONS OFFSET DEVICE INODE PATH
static bool parse_line(char *line, struct mapping *mapping)
{
    char *at;
    mapping->start = strtoul(line, &at, 16);
    if (*at != '-')
        return false;
    mapping->end = strtoul(at + 1, &at, 16);
    if (strlen(at) < sizeof " rwxp")
        return false;
    mapping->readable = at[1] == 'r';
    mapping->writable = at[2] == 'w';
    mapping->executable = at[3] == 'x';
    mapping->shared = at[4] == 's';
    mapping->file_offset = strtoull(at + strlen(" rwxp"), &at, 16);
    at += strspn(at, " ");
    mapping->inode = strtoull(at + strcspn(at, " \n"), &at, 10);
    at += strspn(at, " ");
    at[strcspn(at, "\n")] = '\0';
    mapping->path = at;
    mapping->is_file = at[0] == '/';
    return true;
}

bool mappings_visit(uintptr_t from, bool (*visit)(const struct mapping *mapping, void *state), void *state)
{
    FILE *stream = fopen("/proc/self/maps", "re");
    if (stream == NULL)
        return false;
    char block[4096];
    setvbuf(stream, block, _IOFBF, sizeof block);
    char *line = NULL;
    size_t capacity = 0;
    struct mapping mapping = {0};
    bool more = true;
    while (more && getline(&line, &capacity, stream) > 0)
        more = !parse_line(line, &mapping) || mapping.end <= from || visit(&mapping, state);
    free(line);
    fclose(stream);
    return true;
}
