#include "shared/base/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_NETWORK_PREFIX L"\\\\?\\UNC\\"

static int errno_of(DWORD error)
{
    static const struct {
        DWORD error;
        int number;
    } known[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_COMMITMENT_LIMIT, ENOMEM},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_BAD_EXE_FORMAT, ENOEXEC},
        {ERROR_NOT_SAME_DEVICE, EXDEV},
        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].error == error)
            return known[i].number;
    return EIO;
}

bool win32_check(bool succeeded)
{
    if (!succeeded)
        errno = errno_of(GetLastError());
    return succeeded;
}

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

bool win32_path(wchar_t wide[PATH_MAX], const char *path)
{
    wchar_t given[PATH_MAX];
    wchar_t *whole = wide + wcslen(LONG_NETWORK_PREFIX);
    DWORD room = PATH_MAX - (DWORD)wcslen(LONG_NETWORK_PREFIX);
    if (!win32_check(MultiByteToWideChar(CP_UTF8, 0, path, -1, given, PATH_MAX) != 0))
        return false;
    DWORD length = GetFullPathNameW(given, room, whole, NULL);
    errno = ENAMETOOLONG;
    if (!win32_check(length != 0) || length >= room)
        return false;
    const wchar_t *prefix = LONG_PREFIX;
    if (starts_with(whole, LONG_PREFIX) || starts_with(whole, L"\\\\.\\")) {
        prefix = L"";
    } else if (starts_with(whole, L"\\\\")) {
        prefix = LONG_NETWORK_PREFIX;
        whole += 2;
    }
    wmemmove(wide + wcslen(prefix), whole, wcslen(whole) + 1);
    wmemcpy(wide, prefix, wcslen(prefix));
    return true;
}

HANDLE win32_open(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    wchar_t wide[PATH_MAX];
    if (!win32_path(wide, path))
        return NULL;
    HANDLE file =
        CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, creation, flags, NULL);
    if (win32_check(file != INVALID_HANDLE_VALUE))
        return file;
    DWORD attributes = errno == EACCES ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) &&
        !(flags & FILE_FLAG_BACKUP_SEMANTICS))
        errno = EISDIR;
    return NULL;
}

bool win32_plain_path(char path[PATH_MAX], const wchar_t *wide)
{
    char *to = path;
    if (starts_with(wide, LONG_NETWORK_PREFIX)) {
        to = stpcpy(to, "//");
        wide += wcslen(LONG_NETWORK_PREFIX);
    } else if (starts_with(wide, LONG_PREFIX)) {
        wide += wcslen(LONG_PREFIX);
    }
    if (!win32_check(WideCharToMultiByte(CP_UTF8, 0, wide, -1, to, (int)(path + PATH_MAX - to), NULL, NULL) != 0))
        return false;
    path_use_slashes(path);
    return true;
}

char *win32_module_path(HMODULE module)
{
    wchar_t wide[PATH_MAX];
    char path[PATH_MAX];
    DWORD length = GetModuleFileNameW(module, wide, PATH_MAX);
    return length > 0 && length < PATH_MAX && win32_plain_path(path, wide) ? strdup(path) : NULL;
}

char *win32_narrow(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)size + 1, 1);
    if (text != NULL)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

char *path_whole(const char *path)
{
    HANDLE file = win32_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == NULL)
        return NULL;
    wchar_t wide[PATH_MAX];
    DWORD length = GetFinalPathNameByHandleW(file, wide, PATH_MAX, 0);
    CloseHandle(file);
    char whole[PATH_MAX];
    // Some drivers, as of disks in memory, do not know their own letter.
    bool is_known = (length > 0 && length < PATH_MAX) || win32_path(wide, path);
    return is_known && win32_plain_path(whole, wide) ? strdup(whole) : NULL;
}

void path_use_slashes(char *path)
{
    while ((path = strchr(path, '\\')) != NULL)
        *path = '/';
}

char *text_from_utf16(char *to, struct span wide, bool is_big_endian)
{
    errno = EILSEQ;
    wchar_t *units = wide.size % 2 == 0 ? malloc(wide.size) : NULL;
    if (units == NULL)
        return NULL;
    for (size_t i = 0; i < wide.size / 2; i++)
        units[i] = (wchar_t)(wide.bytes[2 * i + is_big_endian] | wide.bytes[2 * i + !is_big_endian] << 8);
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)(wide.size / 2), to, (int)(2 * wide.size),
                                   NULL, NULL);
    free(units);
    return size > 0 ? to + size : NULL;
}
