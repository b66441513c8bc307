#include "record/launch/file_kinds.h"

#include "shared/base/windows/win32.h"
#include "shared/support/files.h"

bool file_can_replace(const char *input, const char *output)
{
    (void)input;
    wchar_t wide[PATH_MAX];
    DWORD attributes = win32_path(wide, output) ? GetFileAttributesW(wide) : FILE_ATTRIBUTE_DEVICE;
    return attributes == INVALID_FILE_ATTRIBUTES ||
           !(attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE | FILE_ATTRIBUTE_READONLY |
                           FILE_ATTRIBUTE_REPARSE_POINT));
}

// Only some users may make one, so what it leads to is copied.
bool file_is_link(const char *path)
{
    (void)path;
    return false;
}

bool file_copy_link(const char *from, const char *to, struct error *error)
{
    return file_copy(from, to, error);
}
