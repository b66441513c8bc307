#include "cli/command.h"
#include "cli/options/record_options.h"
#include "cli/shells.h"
#include "record/control/allow_list.h"

enum {
    OPTION_SHIM = 0x100,
    OPTION_EXPORT,
};

struct env_options {
    struct record_options record;
    const char *directory;
    const struct shell *shell; // NULL for lines of NAME=value
};

static const struct argp_option option_table[] = {
    {"output", 'o', "DIR", 0, "The directory to record into, as the program will see it", 0},
    {"shim", OPTION_SHIM, "PATH", 0, "Where the program will see " SHIM_FILE_NAME "; by default, where it is now", 0},
    {"export", OPTION_EXPORT, "SHELL", OPTION_ARG_OPTIONAL,
     "Print commands for sh, powershell or cmd, which keep what that shell loads into programs. The default is sh, and "
     "on Windows powershell",
     0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct env_options *options = state->input;
    struct error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->record;
        return 0;
    case 'o':
        options->directory = argument;
        return 0;
    case OPTION_SHIM:
        if (!way_in_takes_path(argument, &error))
            argp_error(state, "--shim takes %s", error.text);
        options->record.settings.shim = argument;
        return 0;
    case OPTION_EXPORT:
        options->shell = shell_named(argument != NULL ? argument : way_in.shell);
        if (options->shell == NULL)
            argp_error(state, "--export takes sh, powershell or cmd, not '%s'", argument);
        return 0;
    case ARGP_KEY_ARG:
        argp_error(state, "'%s' is not an option; the directory goes after -o", argument);
        return 0;
    case ARGP_KEY_END:
        if (options->directory == NULL || options->directory[0] == '\0')
            argp_error(state, "name the directory to record into, with -o");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{&record_parser, 0, NULL, 0}, {0}};
static const struct argp parser = {
    .options = option_table,
    .parser = parse_option,
    .args_doc = "-o DIR",
    .doc = "Print the variables that record a service or a container which jitrr does not start.\v"
           "Each line is NAME=value, as 'docker run --env-file' and systemd's EnvironmentFile take it. Any number of "
           "processes can share DIR, and every command reads DIR as it is.\n\n"
           "Example:\n"
           "  jitrr env -o /recording --shim /opt/" SHIM_FILE_NAME " > jitrr.env",
    .children = children,
};

static int print_variables(const struct text_list *variables, const struct shell *shell)
{
    LIST_EACH (variable, *variables) {
        if (strchr(*variable, '\n') != NULL && (shell == NULL || !shell->holds_line_breaks))
            return cli_fail("a line of NAME=value cannot hold a line break; use --export, for sh or powershell");
    }
    LIST_EACH (variable, *variables) {
        AUTO_FREE char *name = must_format("%.*s", (int)strcspn(*variable, "="), *variable);
        if (shell != NULL)
            shell->print(name, *variable + strlen(name) + 1,
                         strcmp(name, way_in.variable) == 0 ? way_in.separator : '\0');
        else
            puts(*variable);
    }
    return 0;
}

static bool take_any(void *state, char *entry, struct error *error) // NOLINT(readability-non-const-parameter)
{
    (void)state;
    (void)entry;
    (void)error;
    return true;
}

// With --shim the list is on the program's side.
static bool check_list(const struct launch_settings *settings, struct error *error)
{
    return settings->allow_list == NULL || settings->shim != NULL ||
           allow_list_read(settings->allow_list, take_any, NULL, error);
}

int env_main(int argc, char **argv)
{
    struct env_options options = {0};
    cli_parse(&parser, argc, argv, 0, &options);
    struct error error;
    int status;
    if (check_list(&options.record.settings, &error) && record_options_resolve(&options.record, &error)) {
        AUTO_FREE_BY(text_list_free)
        struct text_list variables =
            launch_variables(&options.record.settings, record_options_absolute(&options.record, options.directory));
        status = print_variables(&variables, options.shell);
    } else {
        status = cli_fail("%s", error.text);
    }
    record_options_free(&options.record);
    return status;
}
