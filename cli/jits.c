#include "cli/command.h"
#include "replay/jit/find_jit.h"
#include "replay/jit/installed_jits.h"
#include "shared/support/text.h"

#define HEADING "VERSION   JIT-EE GUID                           REPLAYS  PATH"

static void print_jit(const char *version, const char *path)
{
    struct guid guid;
    char text[GUID_TEXT_SIZE];
    bool loads = jit_probe(path, &guid) == PROBE_LOADED;
    struct buffer line = {0};
    buffer_printf(&line, "%-9s %-36s  %-7s  %s", version, loads ? guid_format(&guid, text) : "(does not load)",
                  loads && layout_for_guid(&guid) != NULL ? "yes" : "no", path);
    text_print_safe(stdout, buffer_text(&line));
    putchar('\n');
    buffer_free(&line);
}

static int print_installed(void)
{
    struct installed_jits jits = installed_jits_find();
    if (jits.count == 0)
        cli_message("no JIT was found through PATH or DOTNET_ROOT, in the usual folders or in the NuGet cache");
    else
        puts(HEADING);
    for (size_t i = 0; i < jits.count; i++)
        print_jit(jits.items[i].release, jits.items[i].path);
    installed_jits_free(&jits);
    return 0;
}

static int print_named(char *const *names)
{
    for (char *const *name = names; *name != NULL; name++) {
        struct error error;
        struct jit_build build;
        char *path = jit_locate(*name, cli_message, &error);
        if (path == NULL)
            return cli_fail("%s", error.text);
        if (name == names)
            puts(HEADING);
        print_jit(jit_build_read(&build, path) ? build.version : "-", path);
        free(path);
    }
    return 0;
}

static error_t parse_option(int key, char *argument,
                            struct argp_state *state) // NOLINT(readability-non-const-parameter)
{
    (void)argument;
    if (key != ARGP_KEY_ARGS)
        return ARGP_ERR_UNKNOWN;
    *(char ***)state->input = state->argv + state->next;
    return 0;
}

int jits_main(int argc, char **argv)
{
    static const struct argp parser = {
        .parser = parse_option,
        .args_doc = "[JIT...]",
        .doc = "List the installed JITs, newest first, or the ones that are named.\v"
               "They are found through PATH and DOTNET_ROOT, in the usual folders and in the NuGet cache. A JIT is a "
               "library, its folder, or a version; a version that is not installed is fetched.\n\n"
               "Example:\n"
               "  jitrr jits\n"
               "  jitrr jits 10.0.0",
    };
    char **names = NULL;
    cli_parse(&parser, argc, argv, 0, (void *)&names);
    return names != NULL ? print_named(names) : print_installed();
}
