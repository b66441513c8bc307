#include "cli/options/comparing.h"

#include "cli/command.h"
#include "replay/compare/jits/asmdiffs.h"
#include "replay/compare/live_options.h"

// The JITs and their options are each in this order: of the base, of the diff, of both.
enum {
    KEY_BASE = 0x3000,
    KEY_DIFF,
    KEY_JIT,
    KEY_BASE_OPTION,
    KEY_DIFF_OPTION,
    KEY_JIT_OPTION,
    KEY_CACHE,
    KEY_CACHE_SIZE,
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
    {"cache", KEY_CACHE, "DIR", 0, "Keep the base's results in DIR, and use those of earlier runs", 0},
    {"cache-size", KEY_CACHE_SIZE, "MIB", 0, "The most that DIR may hold (default: 1024)", 0},
    {0},
};

static void add_option(struct argp_state *state, struct jit_settings *settings, const char *argument)
{
    cli_add_jit_option(state, settings, argument);
    const char *name = settings->options.items[settings->options.count - 1].name;
    const char *reason = option_needs_runtime(name);
    if (reason != NULL)
        argp_failure(state, EXIT_USAGE, 0,
                     "a replay cannot honour %s: %s.\nRecord twice and use jitrr diff. This does both:\n"
                     "  jitrr diff --diff-option %s -- COMMAND...",
                     name, reason, option_bare_name(argument));
}

static void settle_side(struct comparing *comparing, enum side side, struct argp_state *state)
{
    struct jit_settings *settings = &comparing->settings[side];
    if (comparing->jits[side].name == NULL)
        comparing->jits[side].name = comparing->common_jit;
    if (!comparing->result.setup.align_loops)
        jit_settings_add(settings, ALIGN_LOOPS_OPTION "=0", true);
    LIST_EACH (option, comparing->options[SIDE_COUNT])
        add_option(state, settings, *option);
    LIST_EACH (option, comparing->options[side])
        add_option(state, settings, *option);
}

static error_t parse_jit_sides(int key, char *argument, struct argp_state *state)
{
    struct comparing *comparing = state->input;
    struct cache *cache = &comparing->cache;
    if (key == KEY_CACHE && argument[0] == '\0')
        argp_error(state, "the name of the cache is empty");
    if (key == ARGP_KEY_END && cache->mebibytes > 0 && cache->folder == NULL)
        argp_error(state, "--cache-size needs --cache");
    for (enum side side = 0; key == ARGP_KEY_END && side < SIDE_COUNT; side++)
        settle_side(comparing, side, state);
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &comparing->select;
    else if (key == KEY_BASE || key == KEY_DIFF)
        comparing->jits[key - KEY_BASE].name = argument;
    else if (key == KEY_JIT)
        comparing->common_jit = argument;
    else if (key >= KEY_BASE_OPTION && key <= KEY_JIT_OPTION)
        text_list_add(&comparing->options[key - KEY_BASE_OPTION], argument);
    else if (key == KEY_CACHE)
        cache->folder = argument;
    else if (key == KEY_CACHE_SIZE)
        cache->mebibytes = (uint64_t)cli_number(state, "--cache-size", argument, 1, INT32_MAX);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_child jit_children[] = {{&select_parser, 0, "Which contexts, and how:", 1}, {0}};
const struct argp jit_sides_parser = {.options = jit_options, .parser = parse_jit_sides, .children = jit_children};

static const struct argp_option verdict_options[] = {
    {"fail-on", KEY_FAIL_ON, "PERCENT", 0, "Exit with 2 only when a method grew by more than PERCENT", 0},
    {"fail-on-new", KEY_FAIL_ON_NEW, "KIND,...", 0,
     "Exit with 2 only for a new allocation, range_check, call (was inlined), indirect_call (was direct or inlined), "
     "cast, store_check, write_barrier, class_init, generic_lookup, division, struct_copy, zeroing, lock or "
     "unoptimized; 'all' stands for every kind",
     0},
    {"listings", KEY_LISTINGS, "N", 0,
     "List the top N (default: 20), or 'all', of each kind: hottest, new sites, smaller and larger in bytes and in "
     "percent, same size, smallest. Unless N is 0, one method of each new site and cause is listed too",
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

static error_t parse_verdict(int key, char *argument, struct argp_state *state)
{
    struct comparing *comparing = state->input;
    struct setup *setup = &comparing->result.setup;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &comparing->files;
        state->child_inputs[1] = &comparing->symbols;
        setup->listing_limit = DEFAULT_LISTING_LIMIT;
        return 0;
    case KEY_LISTINGS:
        setup->listing_limit = parse_listing_limit(argument, state);
        return 0;
    case KEY_FAIL_ON_NEW:
        setup->fail_on_new |= cli_kinds(state, "--fail-on-new", argument);
        return 0;
    case KEY_FAIL_ON:
        setup->fail_on = parse_percent(argument, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child verdict_children[] = {{.argp = &report_files_parser}, {.argp = &symbols_parser}, {0}};
const struct argp verdict_parser = {.options = verdict_options, .parser = parse_verdict, .children = verdict_children};

struct pipeline comparing_pipeline(struct comparing *comparing)
{
    const struct report_files *files = &comparing->files;
    return (struct pipeline){
        .result = &comparing->result,
        .limits = &comparing->select.pool,
        .symbols = cli_open_symbols(&comparing->symbols),
        .makes_listings =
            (files->folder != NULL || files->json_path != NULL) && comparing->result.setup.listing_limit > 0,
        .notify = cli_message,
    };
}

void comparing_free(struct comparing *comparing)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        chosen_jit_free(&comparing->jits[side]);
        jit_settings_free(&comparing->settings[side]);
    }
    for (size_t i = 0; i < COUNT_OF(comparing->options); i++)
        text_list_free(&comparing->options[i]);
    result_free(&comparing->result);
    select_options_free(&comparing->select);
    report_files_close(&comparing->files);
    text_list_free(&comparing->symbols);
}
