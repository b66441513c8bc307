// A private folder in TMPDIR.
#pragma once

#include "shared/base/error.h"

// Its path, or NULL.
char *temporary_folder_make(struct error *error);
// Removes it with all that it holds, and frees the path.
void temporary_folder_remove(char *folder);
