// This process's memory map, and a way to read the files in it.
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"

struct mapping {
    uintptr_t start;
    uintptr_t end;
    uint64_t file_offset;
    uint64_t inode;
    bool readable;
    bool writable;
    bool executable;
    bool shared;
    const char *path; // "" for anonymous memory
};

// Visits the mappings in ascending order until `visit` returns false. Returns false if the map cannot be read.
bool mappings_visit(bool (*visit)(const struct mapping *mapping, void *state), void *state);

// False for anything but a regular file.
bool file_map(const char *path, struct span *file);
void file_unmap(struct span file);
