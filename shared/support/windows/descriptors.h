// Between the C library's descriptors and the handles of Windows.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <io.h>

#include "shared/base/windows/win32.h"

static inline HANDLE descriptor_handle(int file)
{
    return (HANDLE)_get_osfhandle(file); // NOLINT(performance-no-int-to-ptr)
}

// It then owns the handle. -1 for NULL.
static inline int descriptor_adopt(HANDLE handle)
{
    int file = handle != NULL ? _open_osfhandle((intptr_t)handle, O_BINARY | O_NOINHERIT) : -1;
    if (file < 0 && handle != NULL)
        CloseHandle(handle);
    return file;
}
