// Room for builds and packages, which is removed however this process ends.
#pragma once

#include "shared/base/error.h"

// A zeroed one has no folder yet.
struct scratch {
    char *folder;
    int lifeline; // another process removes the folder when this pipe is closed
};

// The real path of a new folder in it, or NULL. The caller frees the text.
char *scratch_add_folder(struct scratch *scratch, struct error *error);
void scratch_remove(struct scratch *scratch);
