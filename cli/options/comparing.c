#include "cli/options/comparing.h"

#include <ctype.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/options/options.h"
#include "replay/compare/live_options.h"
#include "replay/result/changes.h"

enum {
    KEY_BASE = 0x3000,
    KEY_DIFF,
    KEY_JIT,
    KEY_BASE_OPTION,
    KEY_DIFF_OPTION,
    KEY_JIT_OPTION,
    KEY_LISTINGS,
    KEY_FAIL_ON,
    KEY_FAIL_ON_NEW,
};

enum {
    DEFAULT_LISTING_LIMIT = 20
};

static const struct argp_option jit_options[] = {
    {"base", KEY_BASE, "JIT", 0, "The JIT before the change: a library, its folder, or a version such as 10.0.0", 0},
    {"base_jit_path", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"diff", KEY_DIFF, "JIT", 0, "The JIT after the change (default of both: the build that made the recording)", 0},
    {"diff_jit_path", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"jit", KEY_JIT, "JIT", 0, "The JIT of each side that names none", 0},
    {"jit_path", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"base-option", KEY_BASE_OPTION, "K=V", 0, "A JIT option for the base; integers are hexadecimal", 0},
    {"base_jit_option", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"diff-option", KEY_DIFF_OPTION, "K=V", 0, "A JIT option for the diff", 0},
    {"diff_jit_option", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"jit-option", KEY_JIT_OPTION, "K=V", 0, "A JIT option for both; the two above beat it", 0},
    {"jitoption", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {0},
};

static void add_option(struct argp_state *state, struct jit_settings *settings, const char *argument)
{
    cli_add_jit_option(state, settings, argument);
    const char *name = settings->options[settings->option_count - 1].name;
    const char *reason = option_needs_runtime(name);
    if (reason != NULL)
        argp_failure(state, EXIT_USAGE, 0,
                     "a replay cannot honour %s: %s.\nRecord twice and use jitrr diff. This does both:\n"
                     "  jitrr diff --diff-option %s -- COMMAND...",
                     name, reason, option_bare_name(argument));
}

static error_t parse_jit_sides(int key, char *argument, struct argp_state *state)
{
    struct jit_sides *sides = state->input;
    if (key == KEY_BASE || key == KEY_DIFF)
        sides->names[key == KEY_BASE ? SIDE_BASE : SIDE_DIFF] = argument;
    else if (key == KEY_JIT)
        sides->common_name = argument;
    else if (key == KEY_BASE_OPTION || key == KEY_DIFF_OPTION)
        add_option(state, &sides->settings[key == KEY_BASE_OPTION ? SIDE_BASE : SIDE_DIFF], argument);
    else if (key == KEY_JIT_OPTION)
        add_option(state, &sides->common_settings, argument);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp jit_sides_parser = {.options = jit_options, .parser = parse_jit_sides};

static void add_options(struct jit_settings *settings, const struct jit_settings *more)
{
    for (size_t i = 0; i < more->option_count; i++) {
        char *option = must_format("%s=%s", more->options[i].name, more->options[i].value);
        jit_settings_add(settings, option, true);
        free(option);
    }
}

void jit_sides_apply(const struct jit_sides *sides, struct chosen_jit jits[SIDE_COUNT],
                     struct jit_settings settings[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        jits[side].name = sides->names[side] != NULL ? sides->names[side] : sides->common_name;
        add_options(&settings[side], &sides->common_settings);
        add_options(&settings[side], &sides->settings[side]);
    }
}

void jit_sides_free(struct jit_sides *sides)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        jit_settings_free(&sides->settings[side]);
    jit_settings_free(&sides->common_settings);
}

static const struct argp_option verdict_options[] = {
    {"fail-on", KEY_FAIL_ON, "PERCENT", 0, "Exit with 2 only when a method grew by more than PERCENT", 0},
    {"fail-on-new", KEY_FAIL_ON_NEW, "KIND,...", 0,
     "Exit with 2 only for a new allocation, range_check, call (was inlined) or indirect_call (was direct or inlined)",
     0},
    {"listings", KEY_LISTINGS, "N", 0,
     "List the top N (default: 20), or 'all', of each kind: hottest, new sites, smaller and larger in bytes and in "
     "percent, same size, smallest",
     0},
    {0},
};

static uint32_t parse_listing_limit(const char *argument, struct argp_state *state)
{
    if (strcmp(argument, "all") == 0)
        return UINT32_MAX;
    char *end;
    long long limit = strtoll(argument, &end, 10);
    if (end == argument || *end != '\0' || limit < 0 || limit > UINT32_MAX)
        argp_error(state, "--listings takes a number or 'all', not '%s'", argument);
    return (uint32_t)limit;
}

static double parse_percent(const char *argument, struct argp_state *state)
{
    char *end;
    double percent = strtod(argument, &end);
    if (end == argument || (*end != '\0' && strcmp(end, "%") != 0) || !(percent >= 0 && percent < 1e12))
        argp_error(state, "--fail-on takes a percentage of 0 or more, not '%s'", argument);
    return percent;
}

static unsigned parse_kinds(char *argument, struct argp_state *state)
{
    unsigned kinds = 0;
    for (char *name, *rest = argument; (name = strtok_r(rest, ",; ", &rest)) != NULL;) {
        for (char *at = name; *at != '\0'; at++)
            *at = *at == '-' ? '_' : (char)tolower((unsigned char)*at);
        kinds |= 1U << text_index(name, change_kind_names, CHANGE_KIND_COUNT);
        if (kinds >= 1U << CHANGE_KIND_COUNT)
            argp_error(state, "--fail-on-new takes allocation, range_check, call and indirect_call, not '%s'", name);
    }
    if (kinds == 0)
        argp_error(state, "--fail-on-new needs a kind: allocation, range_check, call or indirect_call");
    return kinds;
}

static error_t parse_verdict(int key, char *argument, struct argp_state *state)
{
    struct setup *setup = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        setup->listing_limit = DEFAULT_LISTING_LIMIT;
        return 0;
    case KEY_LISTINGS:
        setup->listing_limit = parse_listing_limit(argument, state);
        return 0;
    case KEY_FAIL_ON_NEW:
        setup->fail_on_new |= parse_kinds(argument, state);
        return 0;
    case KEY_FAIL_ON:
        setup->fail_on = parse_percent(argument, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp verdict_parser = {.options = verdict_options, .parser = parse_verdict};
