#include "record/launch/target/scratch.h"
#include "shared/support/files.h"
#include "shared/support/windows/spawn.h"

enum {
    REMOVAL_TRIES = 6,
    RETRY_MS = 50,
};

// While it is open in this way, nobody can remove or replace it.
char *file_pin(const char *path, file_handle *pin)
{
    wchar_t wide[PATH_MAX];
    if (!win32_path(wide, path))
        return NULL;
    *pin =
        (file_handle)CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    return win32_check(*pin != NO_FILE) ? must_duplicate(path) : NULL;
}

// The pipe may close a moment before the files do.
static int clean_after(struct span argument, int pipe)
{
    const char *folder = (const char *)argument.bytes;
    file_read_some(pipe, &(char){0}, 1);
    for (int tries = 0; tries < REMOVAL_TRIES && system_file_exists(folder); tries++) {
        Sleep((DWORD)tries * RETRY_MS);
        folder_remove_all(folder);
    }
    return 0;
}

// The pipe's writing end stays open until this process ends.
int cleaner_start(const char *folder)
{
    struct pipe_ends pipe;
    struct spawned cleaner;
    if (!pipe_ends_open(&pipe))
        return -1;
    if (spawn_body(clean_after, (struct span){(const uint8_t *)folder, strlen(folder) + 1}, pipe.reading,
                   SPAWN_DETACHED, &cleaner))
        CloseHandle(cleaner.process);
    CloseHandle(pipe.reading);
    return 0;
}

// It stays, for the files that were pinned.
void cleaner_dismiss(int cleaner)
{
    (void)cleaner;
}
