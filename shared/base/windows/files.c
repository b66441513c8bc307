#include <errno.h>

#include "shared/base/windows/win32.h"

enum {
    TRANSFER_LIMIT = 1 << 30
};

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
        [FILE_TO_WRITE] = {GENERIC_WRITE, CREATE_ALWAYS, 0},
        [FILE_TO_LOG] = {GENERIC_WRITE, OPEN_ALWAYS, 0},
        [FILE_TO_APPEND] = {GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
        [FILE_TO_REPLACE] = {GENERIC_WRITE, CREATE_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
        [FILE_TO_CREATE] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT},
        [FILE_TO_CHANGE] = {GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT},
    };
    HANDLE file = win32_open(path, modes[use].access, modes[use].creation, modes[use].flags);
    if (file == NULL)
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

static uint64_t nanoseconds_of(LARGE_INTEGER ticks)
{
    const int64_t before_1970 = INT64_C(116444736000000000);
    return (uint64_t)(ticks.QuadPart - before_1970) * 100;
}

bool system_file_examine(file_handle file, struct file_facts *facts)
{
    DWORD kind = GetFileType(handle_of(file));
    *facts = (struct file_facts){0};
    if (kind != FILE_TYPE_DISK)
        return win32_check(kind != FILE_TYPE_UNKNOWN);
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    if (!win32_check(GetFileInformationByHandle(handle_of(file), &info) &&
                     GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &times, sizeof times)))
        return false;
    bool is_folder = (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    *facts = (struct file_facts){.size = (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
                                 .device = info.dwVolumeSerialNumber,
                                 .number = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                                 .modified = nanoseconds_of(times.LastWriteTime),
                                 .changed = nanoseconds_of(times.ChangeTime),
                                 .is_regular = !is_folder,
                                 .is_folder = is_folder,
                                 .is_deleted = info.nNumberOfLinks == 0};
    return true;
}

bool path_examine(const char *path, struct file_facts *facts)
{
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    bool is_known = file != NULL && system_file_examine((file_handle)file, facts);
    if (file != NULL)
        CloseHandle(file);
    return is_known;
}

int64_t system_file_read(file_handle file, void *bytes, size_t size)
{
    DWORD count;
    if (ReadFile(handle_of(file), bytes, (DWORD)MIN(size, TRANSFER_LIMIT), &count, NULL))
        return count;
    return win32_check(GetLastError() == ERROR_BROKEN_PIPE) ? 0 : -1;
}

int64_t system_file_write(file_handle file, const void *bytes, size_t size)
{
    DWORD count;
    return win32_check(WriteFile(handle_of(file), bytes, (DWORD)MIN(size, TRANSFER_LIMIT), &count, NULL))
               ? (int64_t)count
               : -1;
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

// Only this way replaces a file that is open, and only NTFS has it.
static bool rename_over_open_file(const char *path, const wchar_t *new_path)
{
    enum {
        RENAME_INFO_EX = 22,
        REPLACES_AS_POSIX = 3,
    };
    struct {
        DWORD flags;
        HANDLE root;
        DWORD name_size;
        wchar_t name[PATH_MAX];
    } request = {REPLACES_AS_POSIX, .name_size = (DWORD)(wcslen(new_path) * sizeof *new_path)};
    wcscpy(request.name, new_path);
    HANDLE file = win32_open(path, DELETE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    bool is_renamed = file != NULL && SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX,
                                                                 &request, sizeof request);
    if (file != NULL)
        CloseHandle(file);
    return is_renamed;
}

// No folder moves while a file in it is open, and a virus scanner or an indexer opens new ones for a moment.
static bool rename_folder(const wchar_t *path, const wchar_t *new_path)
{
    enum {
        TRIES = 100,
        PAUSE_MS = 50,
    };
    for (int tries = 1; !win32_check(MoveFileExW(path, new_path, 0)); tries++) {
        if (tries == TRIES || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(PAUSE_MS);
    }
    return true;
}

bool system_file_rename(const char *path, const char *new_path)
{
    wchar_t wide[PATH_MAX], new_wide[PATH_MAX];
    if (!win32_path(wide, path) || !win32_path(new_wide, new_path))
        return false;
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY))
        return rename_folder(wide, new_wide);
    return win32_check(MoveFileExW(wide, new_wide, MOVEFILE_REPLACE_EXISTING)) ||
           (errno == EACCES && rename_over_open_file(path, new_wide));
}

bool system_file_remove(const char *path)
{
    wchar_t wide[PATH_MAX];
    return win32_path(wide, path) && win32_check(DeleteFileW(wide));
}

bool system_file_exists(const char *path)
{
    wchar_t wide[PATH_MAX];
    return win32_path(wide, path) && win32_check(GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES);
}

bool system_folder_make(const char *path)
{
    wchar_t wide[PATH_MAX];
    return win32_path(wide, path) && win32_check(CreateDirectoryW(wide, NULL));
}

bool system_folder_is_writable(const char *path)
{
    HANDLE folder = win32_open(path, FILE_ADD_FILE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (folder == NULL)
        return false;
    CloseHandle(folder);
    struct file_facts facts;
    errno = ENOTDIR;
    return path_examine(path, &facts) && facts.is_folder;
}

bool file_map(const char *path, struct span *file)
{
    file_handle opened = system_file_open(path, FILE_TO_READ);
    if (opened == NO_FILE)
        return false;
    struct file_facts facts;
    *file = (struct span){0};
    errno = ENOEXEC;
    if (system_file_examine(opened, &facts) && facts.is_regular && facts.size > 0)
        *file = (struct span){map_view(opened, PAGE_READONLY, FILE_MAP_READ, facts.size), facts.size};
    CloseHandle(handle_of(opened));
    return file->bytes != NULL;
}

void file_unmap(struct span file)
{
    UnmapViewOfFile(file.bytes);
}
