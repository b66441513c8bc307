#include "mcs/command_line.h"
#include "shared/support/files.h"
#include "shared/support/program.h"

enum {
    EXIT_ERROR = 255
};

// Appending messages to a collection would damage it.
static bool open_log(const struct request *request, struct error *error)
{
    if (request->log_path == NULL)
        return true;
    LIST_EACH (path, request->operands)
        if (path_is_file(request->log_path) && path_is_same(request->log_path, *path))
            return error_set(error, "the log %s is also one of the verb's files", request->log_path);
    return log_open_file(request->log_path, error);
}

static bool find_inputs(struct request *request, struct error *error)
{
    enum operands operands = request->verb->operands;
    size_t count = operands == OPERANDS_INPUTS ? request->operands.count : operands == OPERANDS_INPUT_OUTPUT;
    for (size_t i = 0; i < count; i++)
        if (!inputs_add_pattern(&request->inputs, request->operands.items[i], false, NULL, error))
            return false;
    return true;
}

static bool run(struct request *request, struct error *error)
{
    if (request->options & OPTION_VERSION)
        puts("mcs " JITRR_VERSION);
    else if ((request->options & OPTION_HELP) && request->verb == NULL)
        help_print_overview(stdout);
    else if (request->options & OPTION_HELP)
        help_print_verb(stdout, request->verb);
    else
        return open_log(request, error) && find_inputs(request, error) &&
               (request->verb->run != NULL
                    ? request->verb->run(request, error)
                    : visit_inputs(request, &(struct visitor){.visit = request->verb->visit}, error));
    return true;
}

static bool flush_stdout(struct error *error)
{
    if (fflush(stdout) != 0)
        return error_errno(error, "cannot write to standard output");
    return !ferror(stdout) || error_set(error, "cannot write to standard output");
}

int main(int argc, char **argv)
{
    program_begin(&argc, &argv);
    if (argc < 2) {
        help_print_overview(stderr);
        return EXIT_ERROR;
    }

    log_prefixes[LEVEL_ERROR] = "mcs: ";
    log_prefixes[LEVEL_WARNING] = "mcs: warning: ";
    struct request request;
    struct error error;
    if (!request_parse(&request, argv, &error) || !run(&request, &error) || !flush_stdout(&error))
        log_error("%s", error.text);
    if (!log_close_file(&error))
        log_error("%s", error.text);
    request_free(&request);
    return log_has_errors() ? EXIT_ERROR : request.has_found;
}
