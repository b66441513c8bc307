#include "cli/options/record_options.h"

#include <ctype.h>
#include <errno.h>

#include "cli/command.h"
#include "cli/options/options.h"
#include "replay/jit/find_jit.h"
#include "shared/support/files.h"

enum {
    LONGEST_DELAY = 1000000
};

enum {
    OPTION_THIN = 0x100,
    OPTION_LEAN,
    OPTION_KEEP_DUPLICATES,
    OPTION_ALL_METHODS,
    OPTION_AOT,
    OPTION_SAMPLE,
    OPTION_SAMPLE_AFTER,
    OPTION_MAX_SIZE,
    OPTION_JIT,
    OPTION_LOG_COMPILED,
    OPTION_ALLOW,
    OPTION_GOOD_JIT,
};

static const struct argp_option option_table[] = {
    {"all-methods", OPTION_ALL_METHODS, NULL, 0,
     "Turn ReadyToRun and tiering off, so that every method that runs is compiled once, optimised", 0},
    {"aot", OPTION_AOT, NULL, 0, "Record crossgen2 and ilc, as 'dotnet publish' runs them, instead of runtimes", 0},
    {"thin", OPTION_THIN, NULL, 0, "Leave out the compile results, which only 'replay --verify' needs", 0},
    {"lean", OPTION_LEAN, NULL, 0, "Record only what this JIT asks: cheaper, but another JIT may miss answers", 0},
    {"keep-duplicates", OPTION_KEEP_DUPLICATES, NULL, 0, "Keep every compile, even one that repeats another", 0},
    {"max-size", OPTION_MAX_SIZE, "N", 0, "Stop recording at N bytes over all processes; N may end in K, M or G", 0},
    {"sample", OPTION_SAMPLE, "manual", OPTION_ARG_OPTIONAL,
     "Sample what is hot, for 'jitrr hot'; 'manual' waits for the program to call jitrr_sample_start", 0},
    {"sample-after", OPTION_SAMPLE_AFTER, "SECONDS", 0, "Sample, but only from this long after each process starts", 0},
    {"jit", OPTION_JIT, "JIT", 0, "Compile with this JIT: a library, its folder or a version such as 10.0.0", 0},
    {"jit_path", 0, NULL, OPTION_ALIAS, NULL, 0},
    {"log-compiled", OPTION_LOG_COMPILED, "FILE", 0, "Write the name of every method that is compiled", 0},
    {"allow", OPTION_ALLOW, "FILE", 0, "Optimise only the methods that FILE names", 0},
    {"good-jit", OPTION_GOOD_JIT, "JIT", 0, "Give the methods that --allow leaves out to this JIT instead", 0},
    {0},
};

// 0 for what is not a size.
static uint64_t parse_size(const char *text)
{
    static const char units[] = "KMGT";
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || errno != 0)
        return 0;
    unsigned shift = 0;
    const char *unit = *end != '\0' ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit != NULL) {
        shift = 10 * (unsigned)(unit - units + 1);
        end++;
    }
    bool well_ended = *end == '\0' || strcasecmp(end, "B") == 0 || (unit != NULL && strcasecmp(end, "iB") == 0);
    return well_ended && number <= UINT64_MAX >> shift ? number << shift : 0;
}

static uint64_t parse_milliseconds(struct argp_state *state, const char *argument)
{
    char *end;
    double seconds = strtod(argument, &end);
    if (end == argument || *end != '\0' || !(seconds >= 0 && seconds <= (double)LONGEST_DELAY))
        argp_error(state, "--sample-after takes seconds from 0 to %d, such as 30 or 0.5, not '%s'", LONGEST_DELAY,
                   argument);
    return (uint64_t)(seconds * 1000);
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct record_options *options = state->input;
    struct launch_settings *settings = &options->settings;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->filter;
        settings->filter = &options->filter;
        return 0;
    case OPTION_THIN:
        settings->thin = true;
        return 0;
    case OPTION_LEAN:
        settings->lean = true;
        return 0;
    case OPTION_KEEP_DUPLICATES:
        settings->keep_duplicates = true;
        return 0;
    case OPTION_ALL_METHODS:
        settings->all_methods = true;
        return 0;
    case OPTION_AOT:
        settings->aot = true;
        return 0;
    case OPTION_SAMPLE:
        if (argument != NULL && strcmp(argument, "manual") != 0)
            argp_error(state, "--sample takes nothing or 'manual', not '%s'", argument);
        settings->sample = argument != NULL ? SAMPLER_MANUAL : SAMPLER_ON;
        return 0;
    case OPTION_SAMPLE_AFTER:
        settings->sample_after_ms = parse_milliseconds(state, argument);
        settings->sample = settings->sample == SAMPLER_OFF ? SAMPLER_ON : settings->sample;
        return 0;
    case OPTION_MAX_SIZE:
        settings->max_size = parse_size(argument);
        if (settings->max_size == 0)
            argp_error(state, "--max-size takes a size above 0, such as 500M, not '%s'", argument);
        return 0;
    case OPTION_JIT:
        settings->jit = argument;
        return 0;
    case OPTION_LOG_COMPILED:
        settings->compiled_log = argument;
        return 0;
    case OPTION_ALLOW:
        settings->allow_list = argument;
        return 0;
    case OPTION_GOOD_JIT:
        settings->good_jit = argument;
        return 0;
    case ARGP_KEY_END:
        if (settings->sample == SAMPLER_MANUAL && settings->sample_after_ms != 0)
            argp_error(state, "--sample=manual and --sample-after both say when to start; give one");
        if (settings->aot &&
            (settings->all_methods || settings->sample != SAMPLER_OFF || options->runtime_version != NULL))
            argp_error(state, "--aot records no runtime, so --all-methods, --sample and --runtime do not go with it");
        if (settings->good_jit != NULL && settings->allow_list == NULL)
            argp_error(state, "--good-jit compiles what --allow leaves out, so it needs --allow");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{&filter_parser, 0, "Record only some methods:", 0}, {0}};
const struct argp record_parser = {.options = option_table, .parser = parse_option, .children = children};

const char *cli_runtime_version(struct argp_state *state, const char *argument)
{
    if (!runtime_is_version(argument))
        argp_error(state, "--runtime takes a version such as 9.0.23, or a major such as 9, not '%s'", argument);
    return argument;
}

static const char *keep(struct record_options *options, char *text)
{
    const char *kept = text != NULL ? string_table_add(&options->owned, text)->text : NULL;
    free(text);
    return kept;
}

const char *record_options_absolute(struct record_options *options, const char *path)
{
    if (path == NULL || path_is_absolute(path))
        return path;
    const char *current = keep(options, folder_current());
    return current != NULL ? keep(options, must_format("%s/%s", current, path)) : path;
}

static bool resolve_jit(struct record_options *options, const char **jit, bool elsewhere, struct error *error)
{
    if (*jit == NULL || (elsewhere && path_is_absolute(*jit)))
        return true;
    *jit = keep(options, jit_locate(*jit, cli_message, error));
    return *jit != NULL &&
           (options->settings.runtime == NULL || runtime_takes_jit(options->settings.runtime, *jit, error));
}

bool record_options_resolve(struct record_options *options, struct error *error)
{
    struct launch_settings *settings = &options->settings;
    bool elsewhere = settings->shim != NULL;
    if (!elsewhere)
        settings->shim = keep(options, launch_find_shim(error));
    if (settings->shim == NULL)
        return false;
    if (options->runtime_version != NULL) {
        if (!runtime_prepare(&options->runtime, options->runtime_version, cli_message, error))
            return false;
        settings->runtime = &options->runtime;
    }
    settings->allow_list = record_options_absolute(options, settings->allow_list);
    settings->compiled_log = record_options_absolute(options, settings->compiled_log);
    return resolve_jit(options, &settings->jit, elsewhere, error) &&
           resolve_jit(options, &settings->good_jit, elsewhere, error);
}

void record_options_free(struct record_options *options)
{
    string_table_free(&options->owned);
    runtime_free(&options->runtime);
    filter_free(&options->filter);
}
