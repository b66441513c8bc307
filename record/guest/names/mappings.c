#include "record/guest/names/mappings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    for (int field = 0; field < 4; field++) {
        at += strspn(at, " ");
        at += strcspn(at, " \n");
    }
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
