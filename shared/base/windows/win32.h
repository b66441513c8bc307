// What the files for Windows share.
#pragma once

#include <limits.h>

#include "shared/base/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Sets errno from the last error of Windows, unless `succeeded`, which it returns.
bool win32_check(bool succeeded);
// A whole path, in the form that may be longer than 260 characters.
bool win32_path(wchar_t wide[PATH_MAX], const char *path);
// Others may read, move and delete the file meanwhile, as on Linux. NULL on failure.
HANDLE win32_open(const char *path, DWORD access, DWORD creation, DWORD flags);
// As system.h gives paths.
bool win32_plain_path(char path[PATH_MAX], const wchar_t *wide);
// The caller frees it. NULL for the program's.
char *win32_module_path(HMODULE module);
// The caller frees it.
char *win32_narrow(const wchar_t *wide);

static inline const IMAGE_NT_HEADERS *win32_module_headers(HMODULE module)
{
    return (const void *)((const char *)module + ((const IMAGE_DOS_HEADER *)module)->e_lfanew);
}
