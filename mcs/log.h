// Messages, in upstream's levels.
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "shared/base/error.h"

// `letters` is the argument of -verbosity.
bool log_set_verbosity(const char *letters, struct error *error);
// Messages go to the end of this file too.
bool log_open_file(const char *path, struct error *error);
bool log_close_file(struct error *error);
// Sends summaries to stderr if the verb's output, `path`, is stdout.
void log_note_output(const char *path);

// Prints a line if the level with this letter is on, and adds it to the log file in any case.
void log_line(char level, FILE *stream, const char *prefix, const char *format, va_list arguments)
    __attribute__((format(printf, 4, 0)));
void log_message(char level, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Makes the exit status 255, whether or not it is printed.
#define log_error(...) log_message('e', __VA_ARGS__)
#define log_warning(...) log_message('w', __VA_ARGS__)
// A verb's closing line, such as "Loaded 75, Saved 12". Upstream prints it on stdout.
#define log_summary(...) log_message('n', __VA_ARGS__)
// For the library's warning_handler.
void log_warning_text(const char *text);
bool log_has_errors(void);
