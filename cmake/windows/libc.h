// Starts every source file of the shim for Windows, and adds the few things that its C library lacks.
#pragma once

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// In bytes of UTF-8. Paths are given to Windows in the form that may pass 260 characters.
#undef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX (3 * 255)

#define MIN(a, b) ((a) < (b) ? (a) : (b))

static inline char *stpcpy(char *to, const char *text)
{
    return (char *)mempcpy(to, text, strlen(text) + 1) - 1;
}

static inline char *strndup(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    char *copy = calloc(length + 1, 1);
    return copy != NULL ? memcpy(copy, text, length) : NULL;
}

static inline void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    for (const char *at = bytes, *end = at + size; (size_t)(end - at) >= wanted_size; at++)
        if (wanted_size == 0 || (*at == *(const char *)wanted && memcmp(at, wanted, wanted_size) == 0))
            return (void *)at;
    return NULL;
}
