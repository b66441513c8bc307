// A private folder in TMPDIR.
#ifndef JITRR_REPLAY_TEMPORARY_FOLDER_H
#define JITRR_REPLAY_TEMPORARY_FOLDER_H

#include "shared/base/error.h"

// Its path, or NULL.
char *temporary_folder_make(struct error *error);
// Removes it with all that it holds, and frees the path.
void temporary_folder_remove(char *folder);

#endif
