#include "shared/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void describe(struct error *error, const char *cause, const char *format, va_list arguments)
{
    error->is_no_match = false;
    int length = vsnprintf(error->text, sizeof error->text, format, arguments);
    if (cause == NULL || length < 0)
        return;
    // A very long path must not push the cause out.
    size_t cause_length = strnlen(cause, sizeof error->text / 2);
    size_t room = sizeof error->text - cause_length - sizeof ": ";
    size_t kept = (size_t)length < room ? (size_t)length : room;
    snprintf(error->text + kept, sizeof error->text - kept, ": %.*s", (int)cause_length, cause);
}

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    describe(error, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool error_errno(struct error *error, const char *format, ...)
{
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    describe(error, cause, format, arguments);
    va_end(arguments);
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    struct error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    describe(error, cause.text, format, arguments);
    va_end(arguments);
    return false;
}
