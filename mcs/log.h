// Messages, in upstream's levels.
#pragma once

#include "shared/base/error.h"

#define DEFAULT_LEVELS "ewminv"

// Each is its letter of -verbosity.
enum level {
    LEVEL_ERROR = 'e',
    LEVEL_WARNING = 'w',
    LEVEL_MISSING = 'm',
    LEVEL_ISSUE = 'i',
    LEVEL_NORMAL = 'n',
    LEVEL_VERBOSE = 'v',
};

// The program's own, by level. The lines of a level that has one go to stderr.
extern const char *log_prefixes[LEVEL_WARNING + 1];

// `letters` is the argument of -verbosity.
bool log_set_verbosity(const char *letters, struct error *error);
// Messages go to the end of this file too.
bool log_open_file(const char *path, struct error *error);
bool log_close_file(struct error *error);
// Sends summaries to stderr if the verb's output, `path`, is stdout.
void log_note_output(const char *path);

// Prints a line if its level is on, and adds it to the log file in any case.
void log_message(enum level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
void log_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Makes the exit status of mcs 255, whether or not it is printed.
#define log_error(...) log_message(LEVEL_ERROR, __VA_ARGS__)
// A verb's closing line, such as "Loaded 75, Saved 12". Upstream prints it on stdout.
#define log_summary(...) log_message(LEVEL_NORMAL, __VA_ARGS__)
// For the library's warning_handler.
void log_warning_text(const char *text);
bool log_has_errors(void);
