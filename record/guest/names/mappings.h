// This process's memory map.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct mapping {
    uintptr_t start;
    uintptr_t end;
    bool readable;
    bool writable;
    bool executable;
    bool shared;
    const char *path; // "" for anonymous memory
};

// Visits the mappings in ascending order until `visit` returns false. Returns false if the map cannot be read.
bool mappings_visit(bool (*visit)(const struct mapping *mapping, void *state), void *state);
