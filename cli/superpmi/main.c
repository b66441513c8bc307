#include "cli/superpmi/session.h"
#include "shared/support/files.h"
#include "shared/support/program.h"

// The program's own folder if there is a JIT in it, else NULL.
static char *jit_beside_program(void)
{
    char *folder = process_program();
    if (folder == NULL || strchr(folder, '/') == NULL) {
        free(folder);
        return NULL;
    }
    *strrchr(folder, '/') = '\0';
    char *path = must_format("%s/" JIT_LIBRARY_NAME, folder);
    bool is_there = system_file_exists(path);
    free(path);
    if (is_there)
        return folder;
    free(folder);
    return NULL;
}

// Upstream takes an index in place of its collection: X.mch.mct or X.mct for X.mch.
static char *collection_for(const char *input)
{
    if (!path_ends_with(input, ".mct"))
        return must_duplicate(input);
    char *path = path_with_suffix(input, ".mch");
    if (!system_file_exists(path))
        *strrchr(path, '.') = '\0';
    return path;
}

static int fail(const struct error *error)
{
    log_error("%s", error->text);
    return EXIT_FATAL;
}

static int run(struct arguments *arguments)
{
    struct error error;
    char *neighbour = jit_beside_program();
    for (size_t side = 0; side < arguments->jit_count; side++) {
        if (arguments->jits[side].name == NULL)
            arguments->jits[side].name = neighbour;
    }
    bool breaks = arguments->breaks_on_error || arguments->settings[SIDE_BASE].break_on_assert;
    // People run upstream's superpmi under a debugger with no further flag, and expect the JIT in that process.
    if (breaks || (!arguments->is_parallel && program_is_debugged()))
        arguments->pool.workers = 0;
    char *collection = collection_for(arguments->input);
    arguments->input = collection;
    int status;
    if (!inputs_add(&arguments->pool.inputs, collection, &error) ||
        !inputs_spare(&arguments->pool.inputs, arguments->log_path, &error) ||
        (arguments->log_path != NULL && !log_open_file(arguments->log_path, &error)))
        status = fail(&error);
    else
        status = arguments->requests_path != NULL ? serve_requests(arguments) : replay_collection(arguments);
    free(collection);
    free(neighbour);
    return log_close_file(&error) ? status : fail(&error);
}

int main(int argc, char **argv)
{
    program_begin(&argc, &argv);
    static struct arguments arguments;
    struct error error;
    int status = 0;
    log_prefixes[LEVEL_ERROR] = "ERROR: ";
    log_prefixes[LEVEL_WARNING] = "WARNING: ";
    log_prefixes[LEVEL_MISSING] = "MISSING: ";
    log_prefixes[LEVEL_ISSUE] = "ISSUE: ";
    if (argc < 2) {
        arguments_print_help(stderr);
        return EXIT_FATAL;
    }
    if (!arguments_parse(&arguments, argv, &error)) {
        // -v q must not hide why the command line was refused.
        log_set_verbosity(DEFAULT_LEVELS, &error);
        status = fail(&error);
    } else if (arguments.wants_help) {
        arguments_print_help(stdout);
    } else if (arguments.wants_version) {
        puts("superpmi (jitrr) " JITRR_VERSION);
    } else {
        status = run(&arguments);
    }
    arguments_free(&arguments);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    log_error("cannot write to standard output");
    return EXIT_FATAL;
}
