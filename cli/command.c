#include "cli/command.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "shared/support/text.h"

void cli_parse(const struct argp *parser, int argc, char **argv, unsigned flags, void *input)
{
    argp_program_version = "jitrr " JITRR_VERSION;
    argp_err_exit_status = EXIT_USAGE;
    if (argp_parse(parser, argc, argv, flags | ARGP_LONG_ONLY, NULL, input) != 0)
        exit(EXIT_USAGE);
}

static void print_message(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        return;
    fflush(stdout);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    text_print_safe_lines(stderr, text, strlen(text));
    fputc('\n', stderr);
    free(text);
}

void cli_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

int cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    return EXIT_ERROR;
}
