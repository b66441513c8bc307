#include "record/launch/target/scratch.h"
#include "shared/support/files.h"
#include "shared/support/windows/descriptors.h"
#include "shared/support/windows/spawn.h"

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

static int clean_after(struct span folder, int process)
{
    WaitForSingleObject(descriptor_handle(process), INFINITE);
    temporary_folder_remove(must_duplicate((const char *)folder.bytes));
    return 0;
}

int cleaner_start(const char *folder)
{
    HANDLE self = OpenProcess(SYNCHRONIZE, false, GetCurrentProcessId());
    struct spawned cleaner;
    if (spawn_body(clean_after, (struct span){(const uint8_t *)folder, strlen(folder) + 1}, self, SPAWN_DETACHED,
                   &cleaner))
        CloseHandle(cleaner.process);
    CloseHandle(self);
    return 0;
}

// It stays, for the files that were pinned.
void cleaner_dismiss(int cleaner)
{
    (void)cleaner;
}
