#include "cli/bisect.h"

#include "cli/command.h"
#include "cli/options/record_options.h"
#include "record/launch/collect.h"
#include "replay/pool/pool.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/format/origin.h"

#define DEFAULT_OUTPUT "jitrr-bisect"

enum {
    EXIT_NO_CULPRIT = 1,
    REPEAT_LIMIT = 100000,
    LARGEST_EXIT_CODE = 255,
};

enum {
    KEY_TARGET = 0x100,
    KEY_AOT,
    KEY_RELEASES,
    KEY_NO_OTHER_RELEASES,
    KEY_RUNTIME,
    KEY_JIT,
    KEY_GOOD_JIT,
    KEY_TIMEOUT,
    KEY_EXIT_CODE,
    KEY_MATCH,
    KEY_REPEAT,
    KEY_NO_SWITCHES,
    KEY_JSON,
};

static const struct argp_option option_table[] = {
    {"output", 'o', "DIR", 0, "Where the bundle goes (default: " DEFAULT_OUTPUT ")", 0},
    {"json", KEY_JSON, "FILE", 0, "Write the result as JSON", 0},
    {"target", KEY_TARGET, "NAME", 0, "dotnet (the default) or zjit", 0},
    {"aot", KEY_AOT, NULL, 0, "COMMAND publishes the app and runs it: bisect what crossgen2 or ilc compiles", 0},
    {"releases", KEY_RELEASES, "FIRST..LAST", 0, "First find the release that broke or fixed it, as in 9..10.0.12", 0},
    {"runtime", KEY_RUNTIME, "VERSION", 0, "Run the app on this .NET, such as 9 or 9.0.23, fetching it if need be", 0},
    {"jit", KEY_JIT, "JIT", 0, "Suspect this JIT instead of the runtime's own", 0},
    {"good-jit", KEY_GOOD_JIT, "JIT", 0, "Give the other methods to this JIT instead of leaving them unoptimised", 0},
    {"no-switches", KEY_NO_SWITCHES, NULL, 0, "Do not go on to try the JIT's optimisation switches", 0},
    {"no-other-releases", KEY_NO_OTHER_RELEASES, NULL, 0, "Do not fetch and try other releases unasked", 0},
    {NULL, 0, NULL, 0, "Any exit status but 0, any signal and a timeout count as the failure:", 1},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "Kill a run that takes longer (default: wait for ever)", 0},
    {"exit-code", KEY_EXIT_CODE, "N", 0, "Only this exit status counts; a signal is 128 plus its number", 0},
    {"match", KEY_MATCH, "REGEX", 0, "Only a run that prints a matching line counts", 0},
    {"repeat", KEY_REPEAT, "N", 0, "For a flaky failure: a list passes only if N runs in a row do", 0},
    {0},
};

static const regex_t *parse_expression(struct argp_state *state, const char *argument)
{
    static regex_t expression;
    int failure = regcomp(&expression, argument, REG_EXTENDED | REG_NOSUB);
    if (failure != 0) {
        char why[128];
        regerror(failure, &expression, why, sizeof why);
        argp_error(state, "--match takes an extended regular expression, and '%s' is none: %s", argument, why);
    }
    return &expression;
}

// On Windows it has 32 bits, and that of a crash is written in hexadecimal.
static int parse_exit_code(struct argp_state *state, const char *argument)
{
    if (THIS_SYSTEM != SYSTEM_WINDOWS)
        return (int)cli_number(state, "--exit-code", argument, 0, LARGEST_EXIT_CODE);
    char *end;
    long long code = strtoll(argument, &end, strncasecmp(argument, "0x", strlen("0x")) == 0 ? 16 : 10);
    if (end == argument || *end != '\0' || code < INT32_MIN || code > UINT32_MAX)
        argp_error(state, "--exit-code takes a number of 32 bits, such as 1 or 0xC0000005, not '%s'", argument);
    return (int)code;
}

static void parse_range(struct argp_state *state, char *argument, struct bisect_options *options)
{
    static char first[64];
    const char *dots = strstr(argument, "..");
    snprintf(first, sizeof first, "%.*s", dots ? (int)(dots - argument) : 0, argument);
    const char *last = dots ? dots + 2 : "";
    if (!runtime_is_version(first) || !runtime_is_version(last))
        argp_error(state, "--releases takes two versions or majors, such as 10.0.0..10.0.12 or 8..10, not '%s'",
                   argument);
    if (version_is_exact(last) ? version_is_newer(first, last) : version_major(first) > version_major(last))
        argp_error(state, "--releases takes the older release first: %s..%s", last, first);
    options->first_release = first;
    options->last_release = last;
}

static void check_options(struct argp_state *state, const struct bisect_options *options)
{
    if (!options->rules.command)
        argp_error(state, "no COMMAND: put the one that fails after --");
    if (options->zjit && (options->jit.name || options->good_jit.name || options->runtime_version))
        argp_error(state, "--runtime, --jit and --good-jit are for .NET, so they do not go with --target zjit");
    if (options->zjit && (options->aot || options->first_release))
        argp_error(state, "--aot and --releases are for .NET, so they do not go with --target zjit");
    if (options->aot && (options->runtime_version || options->first_release))
        argp_error(state, "--aot steers no runtime, so --runtime and --releases do not go with it");
    if (options->first_release && options->jit.name)
        argp_error(state, "--releases tries each release with its own JIT, so --jit does not go with it");
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct bisect_options *options = state->input;
    struct pool_options limit = {0};
    struct error error;
    switch (key) {
    case 'o':
        options->output = argument;
        return 0;
    case KEY_JSON:
        options->json = argument;
        return 0;
    case KEY_TARGET:
        options->zjit = strcmp(argument, "zjit") == 0;
        if (!options->zjit && strcmp(argument, "dotnet") != 0)
            argp_error(state, "--target takes dotnet or zjit, not '%s'", argument);
        return 0;
    case KEY_AOT:
        options->aot = true;
        return 0;
    case KEY_RELEASES:
        parse_range(state, argument, options);
        return 0;
    case KEY_NO_OTHER_RELEASES:
        options->skip_other_releases = true;
        return 0;
    case KEY_RUNTIME:
        options->runtime_version = cli_runtime_version(state, argument);
        return 0;
    case KEY_JIT:
        options->jit.name = argument;
        return 0;
    case KEY_GOOD_JIT:
        options->good_jit.name = argument;
        return 0;
    case KEY_NO_SWITCHES:
        options->skip_switches = true;
        return 0;
    case KEY_TIMEOUT:
        if (!pool_set_timeout(&limit, argument, &error))
            argp_error(state, "%s", error.text);
        options->rules.timeout = limit.timeout_seconds;
        return 0;
    case KEY_EXIT_CODE:
        options->rules.has_exit_code = true;
        options->rules.exit_code = parse_exit_code(state, argument);
        return 0;
    case KEY_MATCH:
        options->rules.match = parse_expression(state, argument);
        return 0;
    case KEY_REPEAT:
        options->repeat = (unsigned)cli_number(state, "--repeat", argument, 1, REPEAT_LIMIT);
        return 0;
    case ARGP_KEY_ARG:
        options->rules.command = cli_take_command(state);
        return 0;
    case ARGP_KEY_END:
        check_options(state, options);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = option_table,
    .parser = parse_option,
    .args_doc = "-- COMMAND...",
    .doc = "Find the methods whose optimisation makes COMMAND fail, and write a bug report.\v"
           "Exit status: 0 culprits were found, 1 none were (the message says why), 255 an error.\n\n"
           "Examples:\n"
           "  jitrr bisect -o bug -- dotnet bin/Release/net10.0/app.dll\n"
           "  jitrr bisect --good-jit 10.0.12 --match 'Expected:' -- ./run-tests\n"
           "  jitrr bisect --releases 8..10 -- dotnet bin/Release/net8.0/app.dll\n"
           "  jitrr bisect --aot -- sh -c 'dotnet publish -o out && out/app'\n"
           "  jitrr bisect --target zjit -- ruby script.rb",
};

// A JIT that the shim cannot use would otherwise show only as a command that ignores the allow list.
static bool check_jit(struct chosen_jit *chosen, const char *option, const struct runtime *runtime, struct error *error)
{
    if (!chosen->name)
        return true;
    if (!jit_choose(chosen, cli_message, error) ||
        (runtime->version && !runtime_takes_jit(runtime, chosen->path, error)))
        return error_prefix(error, "%s", option);
    return layout_for_guid(jit_guid(chosen->jit)) || chosen_jit_fits(chosen, layout_default(), error) ||
           error_prefix(error, "%s: bisect cannot use it", option);
}

static bool save_bundle(struct inquiry *inquiry, struct error *error)
{
    const struct bisect_options *options = inquiry->options;
    if (!bundle_save_contexts(&inquiry->bisection, options->output, error))
        return false;
    // crossgen2 and ilc take no option from the environment, and precompiled code none at all.
    if (!options->skip_switches && inquiry->code == CODE_JITTED) {
        bisection_try_switches(&inquiry->bisection);
        bisect_tell_cures(&inquiry->bisection);
    }
    if (!bundle_save_report(inquiry, error))
        return false;
    printf("The bundle is in %s. Read " BUNDLE_REPORT " before you file it.\n", options->output);
    return true;
}

static bool save_findings(struct inquiry *inquiry, struct error *error)
{
    const struct bisect_options *options = inquiry->options;
    const struct bisection *bisection = &inquiry->bisection;
    if (bisection->smallest.count == 0)
        return true;
    if (!bundle_save_list(bisection, options->output, error))
        return false;
    if (bisection_has_culprits(bisection) && !options->zjit)
        return save_bundle(inquiry, error);
    if (bisection_has_culprits(bisection))
        printf("The list is in %s/" BUNDLE_LIST ".\n", options->output);
    else
        printf("The smallest list that has failed, of %zu, is in %s/" BUNDLE_LIST ".\n", bisection->smallest.count,
               options->output);
    return true;
}

static int bisect_in(const char *scratch, struct bisect_options *options)
{
    struct error error;
    struct inquiry inquiry = {options, scratch, bisect_tell_run, .on_fallback = bisect_tell_fallback};
    int status = EXIT_NO_CULPRIT;
    if (inquiry_run(&inquiry, &error))
        bisect_tell_verdict(&inquiry);
    else
        status = cli_fail("%s", error.text);
    if (bisection_has_culprits(&inquiry.bisection))
        status = EXIT_SUCCESS;
    if (!save_findings(&inquiry, &error))
        status = cli_fail("%s", error.text);
    if (options->json && !bisect_save_json(&inquiry, options->json, &error))
        status = cli_fail("%s", error.text);
    if (inquiry.bisection.trials.broken)
        status = cli_fail("%s", inquiry.bisection.trials.error.text);
    inquiry_free(&inquiry);
    return status;
}

int bisect_main(int argc, char **argv)
{
    struct bisect_options options = {.repeat = 1, .output = DEFAULT_OUTPUT, .notify = cli_message};
    cli_parse(&parser, argc, argv, ARGP_IN_ORDER, &options);
    struct error error;
    bool is_ready =
        (!options.runtime_version || runtime_prepare(&options.runtime, options.runtime_version, cli_message, &error)) &&
        check_jit(&options.jit, "--jit", &options.runtime, &error) &&
        check_jit(&options.good_jit, "--good-jit", &options.runtime, &error);

    interrupts_catch();
    bool created = !system_file_exists(options.output);
    char *scratch = NULL;
    if (is_ready && bundle_prepare(options.output, &error) && output_is_writable(options.json, &error))
        scratch = temporary_folder_make(&error);
    // The command may change its directory.
    char *absolute = scratch ? path_whole(scratch) : NULL;
    int status = scratch ? bisect_in(absolute ? absolute : scratch, &options) : cli_fail("%s", error.text);
    free(absolute);
    if (scratch)
        temporary_folder_remove(scratch);
    if (created)
        folder_remove(options.output); // if it is still empty
    runtime_free(&options.runtime);
    chosen_jit_free(&options.jit);
    chosen_jit_free(&options.good_jit);
    interrupt_die_of(interrupt_caught());
    return status;
}
