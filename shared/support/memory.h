// Allocation for the programs: running out of memory ends the process. The shim must not use these.
#pragma once

#include <stdarg.h>
#include <stddef.h>

// Zeroed.
void *must_allocate(size_t count, size_t item_size) __attribute__((returns_nonnull));
void *must_resize(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
char *must_duplicate(const char *text) __attribute__((returns_nonnull));
char *must_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *must_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0), returns_nonnull));
