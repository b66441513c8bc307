#include "record/launch/target/scratch.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/support/files.h"

// In a session of its own Ctrl-C does not reach it, and as an orphan nobody need wait for it.
static void leave_cleaner(char *folder, const int ends[2])
{
    pid_t child = fork();
    if (child == 0 && setsid() > 0 && fork() == 0) {
        close(ends[1]);
        file_read_some(ends[0], &(char){0}, 1);
        temporary_folder_remove(folder);
    }
    if (child == 0)
        _exit(0);
    if (child > 0)
        waitpid(child, NULL, 0);
}

static bool begin(struct scratch *scratch, struct error *error)
{
    char *made = temporary_folder_make(error);
    if (made == NULL)
        return false;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (scratch->folder = realpath(made, NULL)) == NULL) {
        error_errno(error, "cannot use %s", made);
        temporary_folder_remove(made);
        return false;
    }
    leave_cleaner(made, ends);
    free(made);
    close(ends[0]);
    scratch->lifeline = ends[1];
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
    close(scratch->lifeline);
    *scratch = (struct scratch){0};
}
