#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/launch/target/scratch.h"
#include "shared/support/files.h"

// The file stays open, and may lose its name.
char *file_pin(const char *path, file_handle *pin)
{
    *pin = system_file_open(path, FILE_TO_READ);
    return *pin != NO_FILE ? must_format("/proc/self/fd/%d", (int)*pin) : NULL;
}

// It waits for a pipe to close. In a session of its own Ctrl-C does not reach it, and as an orphan nobody need wait for
// it.
int cleaner_start(const char *folder)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0 && setsid() > 0 && fork() == 0) {
        close(ends[1]);
        file_read_some(ends[0], &(char){0}, 1);
        temporary_folder_remove(must_duplicate(folder));
    }
    if (child == 0)
        _exit(0);
    if (child > 0)
        waitpid(child, NULL, 0);
    close(ends[0]);
    return ends[1];
}

void cleaner_dismiss(int cleaner)
{
    close(cleaner);
}
