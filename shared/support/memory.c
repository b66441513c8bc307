#include "shared/support/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void *checked(void *allocation)
{
    if (allocation == NULL) {
        fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
        exit(255);
    }
    return allocation;
}

void *must_allocate(size_t count, size_t item_size)
{
    return checked(calloc(count ? count : 1, item_size));
}

void *must_resize(void *items, size_t count, size_t item_size)
{
    return checked(reallocarray(items, count ? count : 1, item_size));
}

char *must_duplicate(const char *text)
{
    return checked(strdup(text));
}

char *must_vformat(const char *format, va_list arguments)
{
    char *text;
    return checked(vasprintf(&text, format, arguments) >= 0 ? text : NULL);
}

char *must_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    return text;
}
