// Starts every source file for Windows, and adds the few things that its C library lacks.
#pragma once

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In bytes of UTF-8. Paths are given to Windows in the form that may pass 260 characters.
#undef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX (3 * 255)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define howmany(size, unit) (((size) + (unit)-1) / (unit))
#define roundup(size, unit) (howmany(size, unit) * (unit))
#define putc_unlocked putc

// From gnulib, which the shim does not link.
extern char *program_invocation_name, *program_invocation_short_name;
ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream);
ssize_t getline(char **line, size_t *capacity, FILE *stream);
void *memrchr(const void *bytes, int wanted, size_t size);
void qsort_r(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *), void *state);
void *rawmemchr(const void *bytes, int wanted);
void *reallocarray(void *items, size_t count, size_t size);
char *strcasestr(const char *text, const char *wanted);
char *strchrnul(const char *text, int wanted);
char *strsep(char **rest, const char *delimiters);
int strverscmp(const char *left, const char *right);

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
