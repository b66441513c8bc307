#include "cli/options/options.h"

#include "cli/command.h"
#include "replay/result/changes.h"
#include "shared/symbols/symbols.h"

enum {
    KEY_METHOD = 0x1000,
    KEY_EXCLUDE,
    KEY_ASSEMBLY,
    KEY_TIER,
    KEY_PROCESS,
    KEY_SYMBOLS,
    KEY_HOT,
    KEY_SHARD,
    KEY_TIMEOUT,
    KEY_MCH_FILES,
    KEY_PATH_FILTER,
    KEY_JIT,
    KEY_JIT_OPTION,
};

// The first is only for what is recorded already.
static const struct argp_option filter_options[] = {
    {"process", KEY_PROCESS, "GLOB", 0, "Only processes with this entry assembly or id", 0},
    {"method", KEY_METHOD, "GLOB", 0, "Only methods named like 'Namespace.Class:Method*'", 0},
    {"exclude", KEY_EXCLUDE, "GLOB", 0, "Leave out the methods of this name", 0},
    {"assembly", KEY_ASSEMBLY, "GLOB", 0, "Only methods of these assemblies", 0},
    {"tier", KEY_TIER, "NAME", 0, "Only this tier, such as Tier0 or Tier1; 'optimized' takes every optimising tier", 0},
    {0},
};

static error_t parse_filter(int key, char *argument, struct argp_state *state)
{
    // By key.
    static const enum filter_kind kinds[] = {FILTER_METHOD, FILTER_EXCLUDE, FILTER_ASSEMBLY, FILTER_TIER,
                                             FILTER_PROCESS};
    if (key < KEY_METHOD || key > KEY_PROCESS)
        return ARGP_ERR_UNKNOWN;
    struct error error;
    if (!filter_add(state->input, kinds[key - KEY_METHOD], argument, &error))
        argp_error(state, "%s", error.text);
    return 0;
}

const struct argp filter_parser = {.options = filter_options + 1, .parser = parse_filter};
const struct argp recorded_filter_parser = {.options = filter_options, .parser = parse_filter};

static const struct argp_option worker_options[] = {
    {"jobs", 'j', "N", 0, "Workers (default: one for each core); 0 stays in this process, for a debugger", 0},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "Fail a context that takes longer (default: 60); 0 waits for ever", 0},
    {0},
};

static error_t parse_workers(int key, char *argument, struct argp_state *state)
{
    struct pool_options *pool = state->input;
    struct error error;
    if (key == ARGP_KEY_INIT)
        *pool = (struct pool_options){.workers = pool_default_workers(), .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    else if (key == 'j')
        pool->workers = (unsigned)cli_number(state, "-j", argument, 0, WORKER_LIMIT);
    else if (key != KEY_TIMEOUT)
        return ARGP_ERR_UNKNOWN;
    else if (!pool_set_timeout(pool, argument, &error))
        argp_error(state, "%s", error.text);
    return 0;
}

const struct argp workers_parser = {.options = worker_options, .parser = parse_workers};

static const struct argp_option select_options[] = {
    {"compile", 'c', "RANGE", 0, "Only these contexts: numbers such as 3-8,14, or a .mcl file", 0},
    {"hot", KEY_HOT, "N", 0, "Only the N contexts with the most samples, hottest first", 0},
    {"shard", KEY_SHARD, "I/N", 0, "Only part I, from 1, of N parts of equal size", 0},
    {"mch_files", KEY_MCH_FILES, "INPUT", 0, "The same as an INPUT", 0},
    {"filter", KEY_PATH_FILTER, "TEXT", 0, "Only the files whose path contains TEXT, in any letter case", 0},
    {0},
};

// superpmi.py lets one -filter take several words. Here an INPUT may follow them too.
static void take_path_filters(struct select_options *select, char *argument, struct argp_state *state)
{
    text_list_add(&select->path_filters, argument);
    while (select->paths.count > 0 && state->next < state->argc && state->argv[state->next][0] != '-' &&
           !system_file_exists(state->argv[state->next]))
        text_list_add(&select->path_filters, state->argv[state->next++]);
}

static bool passes_path_filters(const struct select_options *select, const struct input *input)
{
    for (size_t i = 0; i < select->path_filters.count; i++) {
        if (strcasestr(input->name, select->path_filters.items[i]) != NULL)
            return true;
    }
    return select->path_filters.count == 0;
}

static void expand_inputs(struct select_options *select)
{
    struct inputs *inputs = &select->pool.inputs;
    struct error error;
    LIST_EACH (path, select->paths)
        if (select->targets != NULL && operand_is_target(*path))
            text_list_add(select->targets, *path);
        else if (!inputs_add(inputs, *path, &error))
            exit(cli_fail("%s", error.text));
    uint32_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        if (passes_path_filters(select, &inputs->items[i])) {
            inputs->items[kept++] = inputs->items[i];
        } else {
            free(inputs->items[i].path);
            free(inputs->items[i].name);
        }
    }
    inputs->count = kept;
    if (kept == 0 && select->path_filters.count > 0)
        exit(cli_fail("no input's path matches -filter '%s'", select->path_filters.items[0]));
}

static void add_numbers(struct selection *selection, const char *argument, struct argp_state *state)
{
    struct error error;
    if (selection_add_numbers(selection, argument, &error))
        return;
    if (ranges_are_inline(argument))
        argp_error(state, "%s", error.text);
    exit(cli_fail("%s", error.text));
}

static error_t parse_select(int key, char *argument, struct argp_state *state)
{
    struct select_options *select = state->input;
    struct pool_options *pool = &select->pool;
    struct error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &pool->selection.filter;
        state->child_inputs[1] = pool;
        return 0;
    case 'c':
        add_numbers(&pool->selection, argument, state);
        return 0;
    case KEY_HOT:
    case KEY_SHARD:
        if (!(key == KEY_HOT ? selection_set_hottest : selection_set_shard)(&pool->selection, argument, &error))
            argp_error(state, "%s", error.text);
        return 0;
    case KEY_PATH_FILTER:
        take_path_filters(select, argument, state);
        return 0;
    case KEY_MCH_FILES:
    case ARGP_KEY_ARG:
        text_list_add(&select->paths, argument);
        return 0;
    case ARGP_KEY_END:
        if (select->paths.count == 0)
            argp_error(state, "no INPUT: name a collection, or a directory of them");
        return 0;
    case ARGP_KEY_SUCCESS:
        expand_inputs(select);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child select_children[] = {{.argp = &recorded_filter_parser}, {.argp = &workers_parser}, {0}};
const struct argp select_parser = {.options = select_options, .parser = parse_select, .children = select_children};

void select_options_free(struct select_options *select)
{
    inputs_free(&select->pool.inputs);
    selection_free(&select->pool.selection);
    text_list_free(&select->paths);
    text_list_free(&select->path_filters);
}

static const struct argp_option replay_options[] = {
    {"jit", KEY_JIT, "JIT", 0,
     "A library, its folder, or a version such as 10.0.0 (default: the build that made the recording)", 0},
    {"jit_path", 0, NULL, OPTION_ALIAS, NULL, 0},
    {"jit-option", KEY_JIT_OPTION, "K=V", 0, "A JIT option, which beats a recorded one; numbers are hexadecimal", 0},
    {"jitoption", 0, NULL, OPTION_ALIAS, NULL, 0},
    {0},
};

static error_t parse_replay(int key, char *argument, struct argp_state *state)
{
    struct replay_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->select;
    else if (key == KEY_JIT)
        options->jit.name = argument;
    else if (key == KEY_JIT_OPTION)
        cli_add_jit_option(state, &options->settings, argument);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_child replay_children[] = {{&select_parser, 0, "Choosing contexts, and running them:", 1},
                                                    {0}};
const struct argp replay_parser = {.options = replay_options, .parser = parse_replay, .children = replay_children};

void replay_options_free(struct replay_options *options)
{
    select_options_free(&options->select);
    jit_settings_free(&options->settings);
    chosen_jit_free(&options->jit);
}

static error_t parse_symbols(int key, char *argument, struct argp_state *state)
{
    if (key != KEY_SYMBOLS)
        return ARGP_ERR_UNKNOWN;
    text_list_add(state->input, argument);
    return 0;
}

const struct argp symbols_parser = {
    .options = (const struct argp_option[]){{"symbols", KEY_SYMBOLS, "PATH", 0,
                                             "Take source lines from this PDB, assembly, source file or folder", 0},
                                            {0}},
    .parser = parse_symbols,
};

// Symbols are read as lines are printed, so their warnings wait for the end.
static struct text_list symbol_warnings;

static void keep_symbol_warning(const char *text)
{
    text_list_add(&symbol_warnings, text);
}

static void print_symbol_warnings(void)
{
    LIST_EACH (warning, symbol_warnings)
        cli_warn(*warning);
    text_list_free(&symbol_warnings);
}

struct symbols *cli_open_symbols(const struct text_list *paths)
{
    struct error error;
    struct symbols *symbols =
        paths->count > 0 ? symbols_open(paths->items, paths->count, keep_symbol_warning, &error) : NULL;
    atexit(print_symbol_warnings);
    if (paths->count > 0 && symbols == NULL)
        exit(cli_fail("%s", error.text));
    return symbols;
}

void cli_add_jit_option(struct argp_state *state, struct jit_settings *settings, const char *argument)
{
    if (!jit_settings_add(settings, argument, true))
        argp_error(state, "a JIT option is NAME=VALUE, such as JitObjectStackAllocation=0, not '%s'", argument);
}

unsigned cli_kinds(struct argp_state *state, const char *option, const char *argument)
{
    unsigned kinds;
    struct error error;
    if (!change_kinds_read(argument, &kinds, &error))
        argp_error(state, "%s %s", option, error.text);
    return kinds;
}
