#include "cli/command.h"
#include "cli/options/record_options.h"
#include "record/control/allow_list.h"

enum {
    OPTION_SHIM = 0x100,
    OPTION_EXPORT,
};

struct env_options {
    struct record_options record;
    const char *directory;
    bool for_shell;
};

static const struct argp_option option_table[] = {
    {"output", 'o', "DIR", 0, "The directory to record into, as the program will see it", 0},
    {"shim", OPTION_SHIM, "PATH", 0, "Where the program will see " SHIM_FILE_NAME "; by default, where it is now", 0},
    {"export", OPTION_EXPORT, NULL, 0, "Print commands for a shell to eval, which keep its own LD_PRELOAD", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct env_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->record;
        return 0;
    case 'o':
        options->directory = argument;
        return 0;
    case OPTION_SHIM:
        if (argument[0] != '/' || !launch_can_preload(argument))
            argp_error(state,
                       "--shim takes an absolute path with no space, colon or '$', which LD_PRELOAD cannot hold");
        options->record.settings.shim = argument;
        return 0;
    case OPTION_EXPORT:
        options->for_shell = true;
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

static void print_export(const char *entry)
{
    const char *value = strchr(entry, '=') + 1;
    printf("export %.*s", (int)(value - entry), entry);
    if (strncmp(entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0)
        fputs("\"${LD_PRELOAD:+$LD_PRELOAD:}\"", stdout);
    putchar('\'');
    for (; *value != '\0'; value++) {
        if (*value == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*value);
    }
    puts("'");
}

static int print_variables(const struct text_list *variables, bool for_shell)
{
    for (size_t i = 0; i < variables->count && !for_shell; i++) {
        if (strchr(variables->items[i], '\n') != NULL)
            return cli_fail("a line of NAME=value cannot hold a line break; use --export");
    }
    for (size_t i = 0; i < variables->count; i++) {
        if (for_shell)
            print_export(variables->items[i]);
        else
            puts(variables->items[i]);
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
        status = print_variables(&variables, options.for_shell);
    } else {
        status = cli_fail("%s", error.text);
    }
    record_options_free(&options.record);
    return status;
}
