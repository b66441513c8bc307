// Allocation for the programs: running out of memory ends the process. The shim must not use these.
#pragma once

#include <stdarg.h>
#include <stdlib.h>

// On a local variable, which is then freed when it goes out of scope: a text by free, a struct by its own function.
#define AUTO_FREE AUTO_FREE_BY(free_text_at)
#define AUTO_FREE_BY(function) __attribute__((cleanup(function)))

static inline void free_text_at(char **text)
{
    free(*text);
}

// Zeroed.
void *must_allocate(size_t count, size_t item_size) __attribute__((returns_nonnull));
void *must_resize(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
char *must_duplicate(const char *text) __attribute__((returns_nonnull));
char *must_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *must_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0), returns_nonnull));
