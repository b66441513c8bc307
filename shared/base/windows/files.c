#include <errno.h>

#include "shared/base/windows/win32.h"

static HANDLE handle_of(file_handle file)
{
    return (HANDLE)file; // NOLINT(performance-no-int-to-ptr)
}

file_handle system_file_open(const char *path, enum file_use use)
{
    static const struct {
        DWORD access, creation, flags;
    } modes[] = {
        [FILE_TO_READ] = {GENERIC_READ, OPEN_EXISTING, 0},
        [FILE_TO_LOG] = {GENERIC_WRITE, OPEN_ALWAYS, 0},
        [FILE_TO_APPEND] = {GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
        [FILE_TO_REPLACE] = {GENERIC_WRITE, CREATE_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
        [FILE_TO_CREATE] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT},
        [FILE_TO_CHANGE] = {GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT},
    };
    wchar_t wide[PATH_MAX];
    if (!win32_path(wide, path))
        return NO_FILE;
    // Others may read, move and delete it meanwhile, as on Linux.
    HANDLE file = CreateFileW(wide, modes[use].access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              modes[use].creation, modes[use].flags, NULL);
    if (!win32_check(file != INVALID_HANDLE_VALUE))
        return NO_FILE;
    // Writers take turns by a byte that no log reaches. It is theirs until they close the file.
    if (use == FILE_TO_LOG)
        LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){.OffsetHigh = 1 << 30});
    if (use == FILE_TO_LOG || use == FILE_TO_APPEND)
        SetFilePointerEx(file, (LARGE_INTEGER){0}, NULL, FILE_END);
    return (file_handle)file;
}

bool system_file_close(file_handle file)
{
    return win32_check(CloseHandle(handle_of(file)));
}

bool system_file_examine(file_handle file, struct file_facts *facts)
{
    BY_HANDLE_FILE_INFORMATION info;
    if (!win32_check(GetFileInformationByHandle(handle_of(file), &info)))
        return false;
    *facts = (struct file_facts){(uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow, info.dwVolumeSerialNumber,
                                 (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                                 !(info.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE)),
                                 info.nNumberOfLinks == 0};
    return true;
}

int64_t system_file_read(file_handle file, void *bytes, size_t size)
{
    DWORD count;
    return win32_check(ReadFile(handle_of(file), bytes, (DWORD)size, &count, NULL)) ? (int64_t)count : -1;
}

int64_t system_file_write(file_handle file, const void *bytes, size_t size)
{
    DWORD count;
    return win32_check(WriteFile(handle_of(file), bytes, (DWORD)size, &count, NULL)) ? (int64_t)count : -1;
}

bool system_file_take_back(file_handle file, size_t size)
{
    LARGE_INTEGER back = {.QuadPart = -(int64_t)size};
    return win32_check(SetFilePointerEx(handle_of(file), back, NULL, FILE_CURRENT) && SetEndOfFile(handle_of(file)));
}

uint64_t system_file_size_limit(void)
{
    return UINT64_MAX;
}

// A file that is shorter than its section is lengthened.
static HANDLE make_section(file_handle file, DWORD protection, uint64_t size)
{
    HANDLE section = CreateFileMappingW(handle_of(file), NULL, protection, (DWORD)(size >> 32), (DWORD)size, NULL);
    win32_check(section != NULL);
    return section;
}

static void *map_view(file_handle file, DWORD protection, DWORD access, size_t size)
{
    HANDLE section = make_section(file, protection, size);
    if (section == NULL)
        return NULL;
    void *view = MapViewOfFile(section, access, 0, 0, size);
    win32_check(view != NULL);
    CloseHandle(section);
    return view;
}

// Setting the end could cut off what another process has just added.
bool system_file_allocate(file_handle file, uint64_t start, uint64_t size)
{
    HANDLE section = make_section(file, PAGE_READWRITE, start + size);
    return section != NULL && CloseHandle(section);
}

void *system_file_map_shared(file_handle file, size_t size)
{
    return map_view(file, PAGE_READWRITE, FILE_MAP_WRITE, size);
}

// A new file inherits the rights of its folder.
void system_file_open_up(file_handle file, const char *folder)
{
    (void)file;
    (void)folder;
}

bool system_file_rename(const char *path, const char *new_path)
{
    wchar_t wide[PATH_MAX], new_wide[PATH_MAX];
    return win32_path(wide, path) && win32_path(new_wide, new_path) &&
           win32_check(MoveFileExW(wide, new_wide, MOVEFILE_REPLACE_EXISTING));
}

void system_file_remove(const char *path)
{
    wchar_t wide[PATH_MAX];
    if (win32_path(wide, path))
        DeleteFileW(wide);
}

bool system_file_exists(const char *path)
{
    wchar_t wide[PATH_MAX];
    return win32_path(wide, path) && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
}

void system_folder_make(const char *path)
{
    wchar_t wide[PATH_MAX];
    if (win32_path(wide, path))
        CreateDirectoryW(wide, NULL);
}

bool system_folder_is_writable(const char *path)
{
    wchar_t wide[PATH_MAX];
    if (!win32_path(wide, path))
        return false;
    HANDLE folder = CreateFileW(wide, FILE_ADD_FILE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (!win32_check(folder != INVALID_HANDLE_VALUE))
        return false;
    CloseHandle(folder);
    errno = ENOTDIR;
    return (GetFileAttributesW(wide) & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

bool file_map(const char *path, struct span *file)
{
    file_handle opened = system_file_open(path, FILE_TO_READ);
    if (opened == NO_FILE)
        return false;
    struct file_facts facts;
    *file = (struct span){0};
    if (system_file_examine(opened, &facts) && facts.is_regular)
        *file = (struct span){map_view(opened, PAGE_READONLY, FILE_MAP_READ, facts.size), facts.size};
    CloseHandle(handle_of(opened));
    return file->bytes != NULL;
}

void file_unmap(struct span file)
{
    UnmapViewOfFile(file.bytes);
}
