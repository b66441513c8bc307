#include <ctype.h>
#include <wchar.h>

#include "shared/support/files.h"
#include "shared/support/windows/descriptors.h"

enum {
    DESCRIPTOR_LIMIT = 2048, // the C library's
};

int file_open(const char *path, enum file_use use)
{
    file_handle file = system_file_open(path, use);
    return file != NO_FILE ? descriptor_adopt((HANDLE)file) : -1; // NOLINT(performance-no-int-to-ptr)
}

// No pipe here waits for its other end.
int file_open_at_once(const char *path)
{
    return file_open(path, FILE_TO_READ);
}

// Without the right to write elsewhere, each write lands at the end.
int file_open_growing(const char *path)
{
    return descriptor_adopt(
        win32_open(path, GENERIC_READ | FILE_APPEND_DATA, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT));
}

FILE *file_open_stream(const char *path, const char *mode)
{
    int file = mode[0] == 'a' ? descriptor_adopt(win32_open(path, FILE_APPEND_DATA, OPEN_ALWAYS, 0))
                              : file_open(path, mode[0] == 'r' ? FILE_TO_READ : FILE_TO_WRITE);
    return file >= 0 ? fdopen(file, mode[0] == 'r' ? "rb" : "wb") : NULL;
}

int file_duplicate(int file)
{
    HANDLE copy, self = GetCurrentProcess();
    return win32_check(DuplicateHandle(self, descriptor_handle(file), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
               ? descriptor_adopt(copy)
               : -1;
}

bool file_examine(int file, struct file_facts *facts)
{
    return system_file_examine((file_handle)descriptor_handle(file), facts);
}

ssize_t file_read_some(int file, void *to, size_t size)
{
    return system_file_read((file_handle)descriptor_handle(file), to, size);
}

static OVERLAPPED place_at(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

// Windows moves the file's position to the end of such a read, and the next write would land there.
ssize_t file_read_some_at(int file, void *to, size_t size, uint64_t offset)
{
    LARGE_INTEGER position;
    if (!win32_check(SetFilePointerEx(descriptor_handle(file), (LARGE_INTEGER){0}, &position, FILE_CURRENT)))
        return -1;
    OVERLAPPED place = place_at(offset);
    DWORD count = 0;
    bool is_read = win32_check(ReadFile(descriptor_handle(file), to, (DWORD)MIN(size, INT_MAX), &count, &place) ||
                               GetLastError() == ERROR_HANDLE_EOF);
    SetFilePointerEx(descriptor_handle(file), position, NULL, FILE_BEGIN);
    return is_read ? (ssize_t)count : -1;
}

bool file_write(int file, const void *bytes, size_t size)
{
    for (int64_t count; size > 0; bytes = (const uint8_t *)bytes + count, size -= (size_t)count)
        if ((count = system_file_write((file_handle)descriptor_handle(file), bytes, size)) < 0)
            return false;
    return true;
}

bool file_write_at(int file, const void *bytes, size_t size, uint64_t offset)
{
    OVERLAPPED place = place_at(offset);
    DWORD count;
    return win32_check(WriteFile(descriptor_handle(file), bytes, (DWORD)size, &count, &place));
}

size_t files_raise_limit(void)
{
    return DESCRIPTOR_LIMIT;
}

bool file_copy(const char *from, const char *to, struct error *error)
{
    wchar_t wide_from[PATH_MAX], wide_to[PATH_MAX];
    if (!path_is_readable(from) || !win32_path(wide_from, from))
        return error_errno(error, "cannot read %s", from);
    return (win32_path(wide_to, to) &&
            win32_check(CopyFileW(wide_from, wide_to, FALSE) && SetFileAttributesW(wide_to, FILE_ATTRIBUTE_NORMAL))) ||
           error_errno(error, "cannot write %s", to);
}

bool file_link(const char *path, const char *new_path)
{
    wchar_t wide[PATH_MAX], new_wide[PATH_MAX];
    return win32_path(wide, path) && win32_path(new_wide, new_path) &&
           win32_check(CreateHardLinkW(new_wide, wide, NULL));
}

void file_touch(const char *path)
{
    HANDLE file = win32_open(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == NULL)
        return;
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    SetFileTime(file, NULL, &now, &now);
    CloseHandle(file);
}

bool path_is_readable(const char *path)
{
    HANDLE file = win32_open(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file != NULL && CloseHandle(file);
}

// One that starts with a slash depends on the current drive, but it cannot be put after a folder either.
bool path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (isalpha((unsigned char)path[0]) && path[1] == ':');
}

// What would be opened, in one spelling: with no "..", and with "//./" before the name of a device.
static bool spell_plainly(char plain[PATH_MAX], const char *path)
{
    wchar_t wide[PATH_MAX];
    return path != NULL && win32_path(wide, path) && win32_plain_path(plain, wide);
}

// That of "//host/share", or 0 if the plain path is on none.
static size_t share_length(const char *path)
{
    if (strncmp(path, "//", 2) != 0 || strncmp(path, "//./", 4) == 0)
        return 0;
    const char *slash = strchr(path + 2, '/');
    return slash != NULL && slash[1] != '\0' ? (size_t)(strchrnul(slash + 1, '/') - path) : 0;
}

static bool lies_in(const char *path, const char *place, size_t length)
{
    length -= length > 0 && place[length - 1] == '/';
    return share_length(place) > 0 && strncasecmp(path, place, length) == 0 && strchr("/", path[length]) != NULL;
}

bool path_is_trusted(const char *path, const char *neighbour, const struct text_list *places)
{
    char plain[PATH_MAX], place[PATH_MAX];
    if (!spell_plainly(plain, path))
        return false;
    bool is_trusted = (isalpha((unsigned char)plain[0]) && strncmp(plain + 1, ":/", 2) == 0) ||
                      (spell_plainly(place, neighbour) && lies_in(plain, place, share_length(place)));
    for (uint32_t i = 0; !is_trusted && places != NULL && i < places->count; i++)
        is_trusted = spell_plainly(place, places->items[i]) && lies_in(plain, place, strlen(place));
    return is_trusted;
}

char *folder_current(void)
{
    return path_whole(".");
}

// The path leaves room for a name.
static HANDLE begin_listing(wchar_t folder[PATH_MAX], WIN32_FIND_DATAW *entry)
{
    size_t length = wcslen(folder);
    errno = ENAMETOOLONG;
    if (length + 1 + MAX_PATH >= PATH_MAX)
        return NULL;
    wcscpy(folder + length, folder[length - 1] == L'\\' ? L"*" : L"\\*");
    HANDLE listing = FindFirstFileExW(folder, FindExInfoBasic, entry, FindExSearchNameMatch, NULL, 0);
    folder[length] = L'\0';
    return win32_check(listing != INVALID_HANDLE_VALUE) ? listing : NULL;
}

bool folder_read(const char *path, struct text_list *names)
{
    wchar_t wide[PATH_MAX];
    WIN32_FIND_DATAW entry;
    HANDLE listing = win32_path(wide, path) ? begin_listing(wide, &entry) : NULL;
    if (listing == NULL)
        return false;
    do {
        AUTO_FREE char *name = win32_narrow(entry.cFileName);
        text_list_add(names, name);
    } while (FindNextFileW(listing, &entry));
    bool is_whole = win32_check(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(listing);
    return is_whole;
}

bool folder_remove(const char *path)
{
    wchar_t wide[PATH_MAX];
    return win32_path(wide, path) && win32_check(RemoveDirectoryW(wide));
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders
void folder_remove_all(const char *path)
{
    wchar_t wide[PATH_MAX];
    DWORD attributes = win32_path(wide, path) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return;
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) && !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        folder_list(path, &names);
    LIST_EACH (name, names) {
        AUTO_FREE char *inside = must_format("%s/%s", path, *name);
        folder_remove_all(inside);
    }
    // Git marks its objects so, and they cannot be deleted then.
    if (attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(wide, FILE_ATTRIBUTE_NORMAL);
    ((attributes & FILE_ATTRIBUTE_DIRECTORY) ? RemoveDirectoryW : DeleteFileW)(wide);
}

const char *temporary_files_folder(void)
{
    static char folder[PATH_MAX];
    wchar_t wide[MAX_PATH + 1];
    if (folder[0] == '\0' && GetTempPathW(COUNT_OF(wide), wide) > 0 && win32_plain_path(folder, wide))
        folder[strlen(folder) - 1] = '\0';
    return folder;
}

static char *random_path(const char *folder)
{
    return must_format("%s/jitrr-%012llx", folder, process_random() >> 16);
}

int temporary_file_create(void)
{
    AUTO_FREE char *path = random_path(temporary_files_folder());
    return descriptor_adopt(win32_open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                       FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE));
}

// It is as private as its parent, which for the temporary folder is the user's own.
char *temporary_folder_create(const char *parent)
{
    AUTO_FREE char *folder = random_path(parent);
    return system_folder_make(folder) ? must_duplicate(folder) : NULL;
}
