#include "mcs/log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "shared/support/files.h"
#include "shared/support/text.h"

// Errors, warnings, missing answers, issues, information, verbose, debug, all and quiet.
#define LEVEL_LETTERS "ewminvdaq"

const char *log_prefixes[LEVEL_WARNING + 1];
static const char *levels = DEFAULT_LEVELS;
static bool stdout_taken;
static bool has_errors;
static FILE *log_file;
static const char *log_path;

bool log_set_verbosity(const char *letters, struct error *error)
{
    for (const char *letter = letters; *letter != '\0'; letter++)
        if (strchr(LEVEL_LETTERS, tolower((unsigned char)*letter)) == NULL)
            return error_set(error, "-verbosity takes letters from '" LEVEL_LETTERS "', not '%s'", letters);
    levels = letters;
    return true;
}

static bool level_is_on(enum level level)
{
    bool on = false;
    for (const char *at = levels; *at != '\0'; at++) {
        int letter = tolower((unsigned char)*at);
        on = letter != 'q' && (on || letter == 'a' || letter == (int)level);
    }
    return on;
}

bool log_open_file(const char *path, struct error *error)
{
    log_path = path;
    log_file = file_open_stream(path, "a");
    return log_file != NULL || error_errno(error, "cannot open the log %s", path);
}

bool log_close_file(struct error *error)
{
    FILE *file = log_file;
    log_file = NULL;
    return file == NULL || fclose(file) == 0 || error_errno(error, "cannot write the log %s", log_path);
}

void log_note_output(const char *path)
{
    struct file_facts output;
    struct file_facts standard;
    stdout_taken = strcmp(path, "-") == 0 || (path_examine(path, &output) && file_examine(STDOUT_FILENO, &standard) &&
                                              file_is_same(&output, &standard));
}

__attribute__((format(printf, 2, 0))) static void log_line(enum level level, const char *format, va_list arguments)
{
    const char *prefix = log_prefixes[level] != NULL ? log_prefixes[level] : "";
    FILE *stream = prefix[0] != '\0' || stdout_taken ? stderr : stdout;
    has_errors |= level == LEVEL_ERROR;
    char *text = safe_vformat(format, arguments);
    if (level_is_on(level)) {
        if (stream != stdout)
            fflush(stdout);
        fprintf(stream, "%s%s\n", prefix, text);
    }
    if (log_file != NULL)
        fprintf(log_file, "%s%s\n", prefix, text);
    free(text);
}

void log_message(enum level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(level, format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LEVEL_WARNING, format, arguments);
    va_end(arguments);
}

void log_warning_text(const char *text)
{
    log_warning("%s", text);
}

bool log_has_errors(void)
{
    return has_errors;
}
