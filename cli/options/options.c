#include "cli/options/options.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "shared/support/memory.h"
#include "shared/symbols/symbols.h"

enum {
    KEY_METHOD = 0x1000,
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

static const struct argp_option filter_options[] = {
    {"method", KEY_METHOD, "GLOB", 0, "Only methods named like 'Namespace.Class:Method*'", 0},
    {"assembly", KEY_ASSEMBLY, "GLOB", 0, "Only methods of these assemblies", 0},
    {"tier", KEY_TIER, "NAME", 0, "Only this tier, such as Tier0 or Tier1; 'optimized' takes every optimising tier", 0},
    {0},
};

static error_t parse_filter(int key, char *argument, struct argp_state *state)
{
    if (key != KEY_METHOD && key != KEY_ASSEMBLY && key != KEY_TIER)
        return ARGP_ERR_UNKNOWN;
    enum filter_kind kind = key == KEY_METHOD ? FILTER_METHOD : key == KEY_ASSEMBLY ? FILTER_ASSEMBLY : FILTER_TIER;
    struct error error;
    if (!filter_add(state->input, kind, argument, &error))
        argp_error(state, "%s", error.text);
    return 0;
}

const struct argp filter_parser = {.options = filter_options, .parser = parse_filter};

static error_t parse_process(int key, char *argument, struct argp_state *state)
{
    struct error error;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = state->input;
    else if (key != KEY_PROCESS)
        return ARGP_ERR_UNKNOWN;
    else if (!filter_add(state->input, FILTER_PROCESS, argument, &error))
        argp_error(state, "%s", error.text);
    return 0;
}

const struct argp recorded_filter_parser = {
    .options =
        (const struct argp_option[]){
            {"process", KEY_PROCESS, "GLOB", 0, "Only processes with this entry assembly or id", 0}, {0}},
    .parser = parse_process,
    .children = (const struct argp_child[]){{&filter_parser, 0, NULL, 0}, {0}},
};

static const struct argp_option select_options[] = {
    {"compile", 'c', "RANGE", 0, "Only these contexts: numbers such as 3-8,14, or a .mcl file", 0},
    {"hot", KEY_HOT, "N", 0, "Only the N contexts with the most samples, hottest first", 0},
    {"shard", KEY_SHARD, "I/N", 0, "Only part I, from 1, of N parts of equal size", 0},
    {"mch_files", KEY_MCH_FILES, "INPUT", 0, "The same as an INPUT", 0},
    {"filter", KEY_PATH_FILTER, "TEXT", 0, "Only the files whose path contains TEXT, in any letter case", 0},
    {"jobs", 'j', "N", 0, "Workers (default: one for each core); 0 stays in this process, for a debugger", 0},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "Fail a context that takes longer (default: 60); 0 waits for ever", 0},
    {0},
};

static size_t word_count(const struct buffer *words)
{
    return words->size / sizeof(char *);
}

static char *const *word_list(const struct buffer *words)
{
    return (char *const *)words->bytes;
}

static void add_word(struct buffer *words, char *word)
{
    buffer_append(words, (const void *)&word, sizeof word);
}

// superpmi.py lets one -filter take several words. Here an INPUT may follow them too.
static void take_path_filters(struct select_options *select, char *argument, struct argp_state *state)
{
    add_word(&select->path_filters, argument);
    while (select->paths.size > 0 && state->next < state->argc && state->argv[state->next][0] != '-' &&
           access(state->argv[state->next], F_OK) != 0)
        add_word(&select->path_filters, state->argv[state->next++]);
}

static bool passes_path_filters(const struct select_options *select, const struct input *input)
{
    for (size_t i = 0; i < word_count(&select->path_filters); i++) {
        if (strcasestr(input->name, word_list(&select->path_filters)[i]) != NULL)
            return true;
    }
    return select->path_filters.size == 0;
}

static void expand_inputs(struct select_options *select)
{
    struct inputs *inputs = &select->pool.inputs;
    struct error error;
    if (!inputs_add_all(inputs, word_list(&select->paths), word_count(&select->paths), &error))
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
    if (kept == 0 && select->path_filters.size > 0)
        exit(cli_fail("no input's path matches -filter '%s'", word_list(&select->path_filters)[0]));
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
        pool->workers = pool_default_workers();
        pool->timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
        return 0;
    case 'c':
        add_numbers(&pool->selection, argument, state);
        return 0;
    case KEY_HOT:
    case KEY_SHARD:
        if (!(key == KEY_HOT ? selection_set_hottest : selection_set_shard)(&pool->selection, argument, &error))
            argp_error(state, "%s", error.text);
        return 0;
    case 'j':
        pool->workers = (unsigned)cli_number(state, "-j", argument, 0, WORKER_LIMIT);
        return 0;
    case KEY_TIMEOUT:
        if (!pool_set_timeout(pool, argument, &error))
            argp_error(state, "%s", error.text);
        return 0;
    case KEY_PATH_FILTER:
        take_path_filters(select, argument, state);
        return 0;
    case KEY_MCH_FILES:
    case ARGP_KEY_ARG:
        add_word(&select->paths, argument);
        return 0;
    case ARGP_KEY_END:
        if (select->paths.size == 0)
            argp_error(state, "no INPUT: name a collection, or a directory of them");
        return 0;
    case ARGP_KEY_SUCCESS:
        expand_inputs(select);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child select_children[] = {{&recorded_filter_parser, 0, NULL, 0}, {0}};
const struct argp select_parser = {.options = select_options, .parser = parse_select, .children = select_children};

void select_options_free(struct select_options *select)
{
    inputs_free(&select->pool.inputs);
    selection_free(&select->pool.selection);
    buffer_free(&select->paths);
    buffer_free(&select->path_filters);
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
    add_word(state->input, argument);
    return 0;
}

const struct argp symbols_parser = {
    .options = (const struct argp_option[]){{"symbols", KEY_SYMBOLS, "PATH", 0,
                                             "Take source lines from this PDB, assembly, source file or folder", 0},
                                            {0}},
    .parser = parse_symbols,
};

// Symbols are read as lines are printed, so their warnings wait for the end.
static struct buffer symbol_warnings;

static void keep_symbol_warning(const char *text)
{
    buffer_append(&symbol_warnings, text, strlen(text) + 1);
}

static void print_symbol_warnings(void)
{
    for (size_t at = 0; at < symbol_warnings.size; at += strlen((char *)symbol_warnings.bytes + at) + 1)
        cli_warn((char *)symbol_warnings.bytes + at);
    buffer_free(&symbol_warnings);
}

struct symbols *cli_open_symbols(const struct buffer *paths)
{
    struct error error;
    struct symbols *symbols =
        paths->size > 0 ? symbols_open(word_list(paths), word_count(paths), keep_symbol_warning, &error) : NULL;
    atexit(print_symbol_warnings);
    if (paths->size > 0 && symbols == NULL)
        exit(cli_fail("%s", error.text));
    return symbols;
}

void cli_add_jit_option(struct argp_state *state, struct jit_settings *settings, const char *argument)
{
    if (!jit_settings_add(settings, argument, true))
        argp_error(state, "a JIT option is NAME=VALUE, such as JitObjectStackAllocation=0, not '%s'", argument);
}

void cli_warn_of_jit_options(const struct chosen_jit *chosen, const struct jit_settings *settings)
{
    for (size_t i = 0; chosen->jit != NULL && i < settings->option_count; i++) {
        struct buffer why = {0};
        if (chosen_jit_doubts_option(chosen, &settings->options[i], &why))
            cli_message("warning: %s", buffer_text(&why));
        buffer_free(&why);
    }
}

static void append_word(struct buffer *command, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (command->size > 0)
        buffer_append(command, " ", 1);
    if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
        buffer_printf(command, "%s", word);
        return;
    }
    buffer_append(command, "'", 1);
    for (; *word != '\0'; word++)
        buffer_printf(command, *word == '\'' ? "'\\'%c" : "%c", *word);
    buffer_append(command, "'", 1);
}

static void append_option(struct buffer *command, const char *option, const char *argument)
{
    append_word(command, option);
    append_word(command, argument);
}

void cli_replay_command(struct buffer *command, const struct select_options *select, const struct chosen_jit *chosen,
                        const struct jit_settings *settings)
{
    struct buffer words = {0};
    append_option(&words, program_invocation_name, "replay");
    const char *jit = chosen->next == NULL ? chosen->path : chosen->name;
    if (jit != NULL)
        append_option(&words, "--jit", jit);
    for (size_t i = 0; i < settings->option_count; i++) {
        char *option = must_format("%s=%s", settings->options[i].name, settings->options[i].value);
        append_option(&words, "--jit-option", option);
        free(option);
    }
    if (select->pool.timeout_seconds != (double)DEFAULT_TIMEOUT_SECONDS)
        buffer_printf(&words, " --timeout %g", select->pool.timeout_seconds);
    for (size_t i = 0; i < word_count(&select->paths); i++) {
        const char *path = word_list(&select->paths)[i];
        if (path[0] == '-' && path[1] != '\0')
            append_word(&words, "-mch_files");
        append_word(&words, path);
    }
    for (size_t i = 0; i < word_count(&select->path_filters); i++)
        append_option(&words, "-filter", word_list(&select->path_filters)[i]);
    buffer_append(command, words.bytes, words.size);
    buffer_free(&words);
}
