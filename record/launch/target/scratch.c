#include "record/launch/target/scratch.h"

#include "shared/support/files.h"

static bool begin(struct scratch *scratch, struct error *error)
{
    char *made = temporary_folder_make(error);
    if (made == NULL)
        return false;
    if ((scratch->folder = path_whole(made)) == NULL) {
        error_errno(error, "cannot use %s", made);
        temporary_folder_remove(made);
        return false;
    }
    free(made);
    scratch->cleaner = cleaner_start(scratch->folder);
    // TMPDIR may lie in the working tree that is copied here.
    AUTO_FREE char *ignored = must_format("%s/.gitignore", scratch->folder);
    return file_save_text(ignored, "*\n", error);
}

char *scratch_add_folder(struct scratch *scratch, struct error *error)
{
    return scratch->folder != NULL || begin(scratch, error) ? temporary_folder_make_in(scratch->folder, error) : NULL;
}

void scratch_remove(struct scratch *scratch)
{
    if (scratch->folder == NULL)
        return;
    temporary_folder_remove(scratch->folder);
    cleaner_dismiss(scratch->cleaner);
    *scratch = (struct scratch){0};
}
