// Names the program. The runtime has not loaded it when the JIT starts, so this follows the rules of the .NET host.
#pragma once

#include <limits.h>
#include <stdbool.h>

struct entry_assembly {
    char name[NAME_MAX + 1]; // the simple name, which is all that is kept of the command line
    bool is_sdk;
};

void entry_assembly_find(struct entry_assembly *entry);
