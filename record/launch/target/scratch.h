// Room for builds and packages, which is removed however this process ends.
#pragma once

#include "shared/base/system.h"

// A zeroed one has no folder yet.
struct scratch {
    char *folder;
    int cleaner;
};

// The real path of a new folder in it, or NULL. The caller frees the text.
char *scratch_add_folder(struct scratch *scratch, struct error *error);
void scratch_remove(struct scratch *scratch);

// A path by which this process can read the file, as it is now, until it closes `pin`: whoever removes it meanwhile.
// NULL on failure. The caller frees it.
char *file_pin(const char *path, file_handle *pin);

// cleaner.c, of each system. Another process removes the folder when this one ends.
int cleaner_start(const char *folder);
// The folder has been removed.
void cleaner_dismiss(int cleaner);
