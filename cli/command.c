#include "cli/command.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "shared/support/memory.h"
#include "shared/support/text.h"

void cli_parse(const struct argp *parser, int argc, char **argv, unsigned flags, void *input)
{
    argp_program_version = "jitrr " JITRR_VERSION;
    argp_err_exit_status = EXIT_USAGE;
    if (argp_parse(parser, argc, argv, flags | ARGP_LONG_ONLY, NULL, input) != 0)
        exit(EXIT_USAGE);
}

long cli_number(struct argp_state *state, const char *option, const char *argument, long least, long most)
{
    char *end;
    long number = strtol(argument, &end, 10);
    if (end != argument && *end == '\0' && number >= least && number <= most)
        return number;
    if (most == LONG_MAX)
        argp_error(state, "%s takes a number from %ld, not '%s'", option, least, argument);
    argp_error(state, "%s takes a number from %ld to %ld, not '%s'", option, least, most, argument);
    return least;
}

char **cli_take_command(struct argp_state *state)
{
    char **command = &state->argv[state->next - 1];
    state->next = state->argc;
    return command;
}

void cli_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    text_print_safe_lines(stderr, text, strlen(text));
    fputc('\n', stderr);
    free(text);
}

void cli_warn(const char *text)
{
    cli_message("%s", text);
}

bool cli_save_json(const char *path, const json_t *object, struct error *error)
{
    struct output *output = output_open(path, error);
    if (output == NULL)
        return false;
    json_dumpf(object, output_stream(output), JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', output_stream(output));
    return output_commit(output, error);
}
