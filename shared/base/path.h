#pragma once

#include <string.h>

// The GNU basename, which musl lacks.
static inline const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}
