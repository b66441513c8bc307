#include <errno.h>

#include "cli/command.h"
#include "record/launch/launch.h"
#include "shared/support/child.h"
#include "shared/support/program.h"
#include "shared/support/text.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"collect", collect_main, "Run a command and record what the JIT compiles"},
    {"compile", compile_main, "Record every method of an assembly, without running it"},
    {"replay", replay_main, "Compile a recording again, with no runtime"},
    {"diff", diff_main, "Compare the code of two builds, runtimes or recordings"},
    {"check", check_main, "Hold code to its 'forbid' comments: no allocation, no range check, no call"},
    {"asmdiffs", asmdiffs_main, "Compare the code of two JIT builds or two sets of options"},
    {"explain", explain_main, "Say what the JIT made of methods: inlines, calls, allocations, checks"},
    {"tpdiff", tpdiff_main, "Count the instructions that two JIT builds or sets of options spend"},
    {"disasm", disasm_main, "Print the JIT's listings of recorded methods"},
    {"bisect", bisect_main, "Find the method whose optimisation makes a command fail"},
    {"redact", redact_main, "Replace the names and values in a recording, and keep its fault"},
    {"hot", hot_main, "Rank recorded methods by their samples"},
    {"report", report_main, "Join the results of shards into one report"},
    {"jits", jits_main, "List the installed JITs"},
    {"env", env_main, "Print the variables that record a program started elsewhere"},
};

// A dotnet tool puts only one program on PATH, so that one runs the others.
static const char *const other_programs[] = {"mcs", "superpmi"};

static void print_help(FILE *stream)
{
    fputs("Usage: jitrr COMMAND [OPTION...]\nRecord what the .NET JIT compiles, and replay it on any JIT build.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'jitrr mcs ...' and 'jitrr superpmi ...' run the programs of those names.\n"
          "\nExample:\n"
          "  jitrr collect -o app.mch -- dotnet bin/Release/net10.0/app.dll\n"
          "  jitrr asmdiffs --base 10.0.0 -o report app.mch\n"
          "\n'jitrr COMMAND --help' describes a command; 'jitrr --version' prints the version.\n",
          stream);
}

static int reject_command(const char *word)
{
    const char *names[COUNT_OF(commands) + COUNT_OF(other_programs)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i].name;
    memcpy(names + COUNT_OF(commands), other_programs, sizeof other_programs);
    const char *nearest = text_nearest(word, names, COUNT_OF(names));
    if (nearest != NULL)
        cli_message("'%s' is not a command. Did you mean '%s'?", word, nearest);
    else
        cli_message("'%s' is not a command. 'jitrr --help' lists them.", word);
    return EXIT_USAGE;
}

static int become_program(char **argv)
{
    struct error error;
    AUTO_FREE char *name = must_format("%s" PROGRAM_SUFFIX, argv[0]);
    AUTO_FREE char *path = launch_find_beside("bin", name, &error);
    if (path == NULL)
        return cli_fail("%s", error.text);
    program_become(path, argv);
    return cli_fail("cannot run %s: %s", path, strerror(errno));
}

static int run_command(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(other_programs); i++)
        if (strcmp(argv[0], other_programs[i]) == 0)
            return become_program(argv);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            static char title[32];
            snprintf(title, sizeof title, "jitrr %s", commands[i].name);
            argv[0] = title;
            return commands[i].run(argc, argv);
        }
    }
    return reject_command(argv[0]);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
        puts("jitrr " JITRR_VERSION);
        return 0;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return 0;
    }
    return run_command(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    program_begin(&argc, &argv);
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0)
        return cli_fail("cannot write to standard output: %s", strerror(errno));
    return ferror(stdout) ? cli_fail("cannot write to standard output") : status;
}
