#include "cli/superpmi/messages.h"

#include <stdarg.h>
#include <stdio.h>

#include "mcs/log.h"

static const char *prefix_of(enum level level)
{
    switch (level) {
    case LEVEL_ERROR:
        return "ERROR: ";
    case LEVEL_WARNING:
        return "WARNING: ";
    case LEVEL_MISSING:
        return "MISSING: ";
    case LEVEL_ISSUE:
        return "ISSUE: ";
    default:
        return "";
    }
}

void say(enum level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *prefix = prefix_of(level);
    log_line((char)level, prefix[0] != '\0' ? stderr : stdout, prefix, format, arguments);
    va_end(arguments);
}

void say_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LEVEL_WARNING, stderr, prefix_of(LEVEL_WARNING), format, arguments);
    va_end(arguments);
}
