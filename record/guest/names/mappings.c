#include "record/guest/names/mappings.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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
    return true;
}

bool mappings_visit(bool (*visit)(const struct mapping *mapping, void *state), void *state)
{
    FILE *stream = fopen("/proc/self/maps", "re");
    if (stream == NULL)
        return false;
    char block[4096];
    setvbuf(stream, block, _IOFBF, sizeof block);
    char *line = NULL;
    size_t capacity = 0;
    struct mapping mapping;
    bool more = true;
    while (more && getline(&line, &capacity, stream) > 0)
        more = !parse_line(line, &mapping) || visit(&mapping, state);
    free(line);
    fclose(stream);
    return true;
}

bool file_map(const char *path, struct span *file)
{
    // Opening a device can have effects.
    struct stat status;
    int descriptor = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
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
