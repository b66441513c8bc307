#include "shared/support/temporary_folder.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/support/files.h"
#include "shared/support/memory.h"

char *temporary_folder_make(struct error *error)
{
    const char *parent = temporary_files_folder();
    char *folder = must_format("%s/jitrr-XXXXXX", parent);
    if (mkdtemp(folder) != NULL)
        return folder;
    error_errno(error, "cannot make a folder in %s", parent);
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status;
    (void)kind;
    (void)position;
    return remove(path);
}

void temporary_folder_remove(char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
