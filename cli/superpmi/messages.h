// Upstream's kinds of message, each under its letter of -verbosity and with its prefix.
#pragma once

enum level {
    LEVEL_ERROR = 'e',
    LEVEL_WARNING = 'w',
    LEVEL_MISSING = 'm',
    LEVEL_ISSUE = 'i',
    LEVEL_NORMAL = 'n',
    LEVEL_VERBOSE = 'v',
};

#define DEFAULT_LEVELS "ewminv"

void say(enum level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
// A notify_function.
void say_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));
