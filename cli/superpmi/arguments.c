#include "cli/superpmi/arguments.h"

#include "mcs/log.h"
#include "shared/support/text.h"

struct parser {
    struct arguments *arguments;
    const struct flag *flag;
    char **rest;
    struct error *error;
};

struct flag {
    const char *name;
    const char *operand; // for the help; in brackets if `take` fetches it itself, and NULL for none
    bool (*take)(struct parser *parser, const char *operand); // NULL for a flag that is refused
    size_t field;                                             // an offset in struct arguments, for the plain kinds
    const char *help;                                         // or why it is refused
};

static void *field_of(const struct parser *parser)
{
    return (char *)parser->arguments + parser->flag->field;
}

static bool take_switch(struct parser *parser, const char *operand)
{
    (void)operand;
    return *(bool *)field_of(parser) = true;
}

static bool take_text(struct parser *parser, const char *operand)
{
    *(const char **)field_of(parser) = operand;
    return true;
}

static bool take_number(struct parser *parser, const char *operand, long least, long most)
{
    char *end;
    long number = strtol(operand, &end, 10);
    if (end == operand || *end != '\0' || number < least || number > most)
        return error_set(parser->error, "-%s takes a number from %ld to %ld, not '%s'", parser->flag->name, least, most,
                         operand);
    *(unsigned *)field_of(parser) = (unsigned)number;
    return true;
}

static bool take_count(struct parser *parser, const char *operand)
{
    return take_number(parser, operand, 1, INT32_MAX);
}

static bool take_parallel(struct parser *parser, const char *operand)
{
    operand = *parser->rest;
    parser->arguments->is_parallel = true;
    parser->arguments->pool.workers = pool_default_workers();
    bool has_count = operand != NULL && operand[0] != '\0' && operand[strspn(operand, "0123456789")] == '\0';
    return !has_count || take_number(parser, *parser->rest++, 1, WORKER_LIMIT);
}

static bool take_timeout(struct parser *parser, const char *operand)
{
    return pool_set_timeout(&parser->arguments->pool, operand, parser->error);
}

static bool take_input(struct parser *parser, const char *operand)
{
    if (parser->arguments->input != NULL)
        return error_set(parser->error, "'%s' is a second collection; 'jitrr replay' takes several", operand);
    parser->arguments->input = operand;
    return true;
}

static bool take_jit(struct parser *parser, const char *operand)
{
    struct arguments *arguments = parser->arguments;
    if (arguments->jit_count == SIDE_COUNT)
        return error_set(parser->error, "'%s' is a third JIT", operand);
    arguments->jits[arguments->jit_count++].name = operand;
    return true;
}

static bool take_range(struct parser *parser, const char *operand)
{
    return selection_add_numbers(&parser->arguments->pool.selection, operand, parser->error);
}

static bool take_jit_option(struct parser *parser, const char *operand)
{
    bool forced = *parser->rest != NULL && strcasecmp(*parser->rest, "force") == 0;
    parser->rest += forced;
    operand = *parser->rest;
    struct jit_settings *settings = field_of(parser);
    if (operand == NULL || !jit_settings_add(settings, operand, forced))
        return error_set(parser->error, "-%s takes [force] NAME=VALUE", parser->flag->name);
    parser->rest++;
    // Upstream keeps the first of a name, and superpmi.py puts a side's own options before the common ones.
    size_t last = settings->options.count - 1;
    for (size_t i = 0; i < last; i++) {
        if (settings->options.items[i].forced == forced &&
            strcmp(settings->options.items[i].name, settings->options.items[last].name) == 0) {
            jit_settings_truncate(settings, last);
            break;
        }
    }
    return true;
}

static bool take_verbosity(struct parser *parser, const char *operand)
{
    return log_set_verbosity(operand, parser->error);
}

static bool take_target(struct parser *parser, const char *operand)
{
    struct arguments *arguments = parser->arguments;
    const char *name = strcasecmp(operand, "amd64") == 0 ? "x64" : operand;
    arguments->target =
        strcasecmp(name, architecture_name(ARCHITECTURE_ARM64)) == 0 ? ARCHITECTURE_ARM64 : ARCHITECTURE_X64;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        arguments->jits[side].architecture = &arguments->target;
    return strcasecmp(name, architecture_name(arguments->target)) == 0 ||
           error_set(parser->error, "-target %s is refused: only x64 and arm64 collections can be replayed", operand);
}

bool is_identity(const char *text)
{
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    return digits == IDENTITY_TEXT_SIZE - 1 && text[digits] == '\0';
}

static bool take_identity(struct parser *parser, const char *operand)
{
    if (!is_identity(operand))
        return error_set(parser->error, "-matchHash takes the 32 digits that 'mcs hash' prints, not '%s'", operand);
    return take_text(parser, operand);
}

#define AT(member) offsetof(struct arguments, member)

// Any prefix of a name will do, and the first that fits is taken, so the order is that of upstream's parser.
static const struct flag flags[] = {
    {"help", NULL, take_switch, AT(wants_help), "Print this"},
    {"load", "FILE", take_input, 0, "The collection"},
    {"jit", "JIT", take_jit, 0, "A JIT: a library, its folder, or a version such as 10.0.0"},
    {"reproName", "PREFIX", take_text, AT(repro_prefix), "Write PREFIX-N.mc for each error of the first JIT"},
    {"failingMCList", "FILE", take_text, AT(paths[FILE_FAILING_LIST]),
     "List errors and misses; without -details, diffs too"},
    {"target", "ARCH", take_target, 0, "x64 or arm64: refuse a JIT or a collection for another"},
    {"boe", NULL, take_switch, AT(breaks_on_error), "Break on an error, then compile that context again"},
    {"boa", NULL, take_switch, AT(settings[SIDE_BASE].break_on_assert), "Break on an assert"},
    {"box", NULL, NULL, 0, "a recorded exception is replayed without being thrown, so there is none to break on"},
    {"verbosity", "LETTERS", take_verbosity, 0, "errors, warnings, missing, issues, normal, verbose; all, quiet"},
    {"version", NULL, take_switch, AT(wants_version), "Print the version"},
    {"writeLogFile", "FILE", take_text, AT(log_path), "Append every message to this file too"},
    {"emitMethodStats", NULL, NULL, 0, "-details has the sizes, and 'mcs hash' the hashes"},
    {"applyDiff", NULL, take_switch, AT(applies_diff), "Compare two JITs, or one with the stored results"},
    {"details", "FILE", take_text, AT(details_path), "Write a CSV row for each context"},
    {"compile", "RANGE", take_range, 0, "Only these contexts: numbers such as 3-8,14, or a .mcl file"},
    {"coredistools", NULL, NULL, 0, "code is compared exactly, with no disassembler"},
    {"matchHash", "HASH", take_identity, AT(identity), "Only the contexts with this identity"},
    {"parallel", "[N]", take_parallel, AT(pool.workers), "N workers (default: one for each core)"},
    {"skipCleanup", NULL, NULL, 0, "the workers make no files that could be kept"},
    {"repeatCount", "N", take_count, AT(repeat_count), "Compile each context N times"},
    {"stride", NULL, NULL, 0, "'jitrr replay --shard I/N' splits a collection"},
    {"streaming", "FILE|stdin", take_text, AT(requests_path), "Serve requests of the form NUMBER{!NAME=VALUE}"},
    {"ignoreStoredConfig", NULL, take_switch, AT(settings[SIDE_BASE].ignore_recorded), "Ignore recorded JIT options"},
    {"jitoption", "[force] K=V", take_jit_option, AT(settings[SIDE_BASE]), "An option; 'force' beats a recorded one"},
    {"jit2option", "[force] K=V", take_jit_option, AT(settings[SIDE_DIFF]), "The same for the second JIT"},
    {"failureLimit", "N", take_count, AT(failure_limit), "Stop at the Nth error"},
    {"timeout", "SECONDS", take_timeout, 0, "Fail a context that takes longer (default: 60); 0 waits for ever"},
    {"diffMCList", NULL, NULL, 0, "upstream has removed it; -failingMCList and -details list the diffs"},
    {"diffsInfo", "FILE", take_text, AT(paths[FILE_DIFFS_INFO]), "Write a CSV row for each diff"},
    {"metricsSummary", "FILE", take_text, AT(paths[FILE_BASE_SUMMARY]), "Write a CSV of the totals"},
    {"baseMetricsSummary", "FILE", take_text, AT(paths[FILE_BASE_SUMMARY]), "The same, for the first JIT"},
    {"diffMetricsSummary", "FILE", take_text, AT(paths[FILE_DIFF_SUMMARY]), "The same, for the second"},
};

static const struct flag *find_flag(const char *word, struct error *error)
{
    const char *names[COUNT_OF(flags)];
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        names[i] = flags[i].name;
    const char *name = text_expand_switch(word + (word[1] == '-' ? 2 : 1), names, COUNT_OF(names));
    unsigned place = text_index(name, names, COUNT_OF(names));
    if (place < COUNT_OF(flags))
        return &flags[place];
    const char *nearest = text_nearest(name, names, COUNT_OF(names));
    if (nearest != NULL)
        error_set(error, "'%s' is not a flag. Did you mean '-%s'?", word, nearest);
    else
        error_set(error, "'%s' is not a flag. 'superpmi --help' lists them.", word);
    return NULL;
}

static bool take_flag(struct parser *parser, const char *word)
{
    const struct flag *flag = parser->flag = find_flag(word, parser->error);
    if (flag == NULL)
        return false;
    if (flag->take == NULL)
        return error_set(parser->error, "-%s is refused: %s", flag->name, flag->help);
    if (flag->operand == NULL || flag->operand[0] == '[')
        return flag->take(parser, NULL);
    if (*parser->rest == NULL)
        return error_set(parser->error, "-%s needs %s", flag->name, flag->operand);
    return flag->take(parser, *parser->rest++);
}

static bool take_positional(struct parser *parser, const char *word)
{
    bool is_library = path_ends_with(word, ".so") || path_ends_with(word, ".dll") || path_ends_with(word, ".dylib");
    return (is_library ? take_jit : take_input)(parser, word);
}

static const char *find_conflict(const struct arguments *arguments)
{
    bool reports = arguments->details_path != NULL || arguments->repro_prefix != NULL || arguments->failure_limit > 0;
    for (enum run_file file = 0; file < FILE_COUNT; file++)
        reports |= arguments->paths[file] != NULL;
    bool selects = arguments->pool.selection.has_numbers || arguments->identity != NULL;
    if (arguments->input == NULL)
        return "no collection is named. 'superpmi --help' shows how.";
    if (arguments->pool.selection.has_numbers && arguments->identity != NULL)
        return "-matchHash cannot be used with -compile";
    if (arguments->settings[SIDE_DIFF].options.count > 0 && arguments->jit_count < SIDE_COUNT)
        return "-jit2option needs a second JIT, or -applyDiff";
    if ((arguments->paths[FILE_DIFFS_INFO] != NULL || arguments->paths[FILE_DIFF_SUMMARY] != NULL) &&
        !arguments->applies_diff)
        return "-diffsInfo and -diffMetricsSummary need -applyDiff";
    if (arguments->requests_path == NULL)
        return NULL;
    if (arguments->is_parallel || arguments->jit_count > 1 || arguments->applies_diff)
        return "-streaming cannot be used with -parallel, -applyDiff or two JITs";
    if (reports || selects)
        return "-streaming cannot be used with flags that select contexts or report on a whole run";
    return NULL;
}

static void complete_sides(struct arguments *arguments)
{
    struct jit_settings *base = &arguments->settings[SIDE_BASE];
    struct jit_settings *diff = &arguments->settings[SIDE_DIFF];
    base->use_environment = diff->use_environment = true;
    base->reports_metrics = diff->reports_metrics = arguments->details_path != NULL;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        arguments->jits[side].is_alternate = jit_settings_apply_alt_jit(&arguments->settings[side], 0, 1) != 0;
    diff->ignore_recorded = base->ignore_recorded;
    diff->break_on_assert = base->break_on_assert;
    if (arguments->jit_count == 0)
        arguments->jit_count = 1;
    if (arguments->jit_count == 1 && arguments->applies_diff && diff->options.count > 0)
        arguments->jits[arguments->jit_count++].name = arguments->jits[SIDE_BASE].name;
}

bool arguments_parse(struct arguments *arguments, char **argv, struct error *error)
{
    *arguments =
        (struct arguments){.pool = {.workers = 1, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS}, .repeat_count = 1};
    struct parser parser = {.arguments = arguments, .rest = argv + 1, .error = error};
    while (*parser.rest != NULL) {
        const char *word = *parser.rest++;
        if (!(word[0] == '-' && word[1] != '\0' ? take_flag : take_positional)(&parser, word))
            return false;
        if (arguments->wants_help || arguments->wants_version)
            return true;
    }
    complete_sides(arguments);
    const char *conflict = find_conflict(arguments);
    return conflict == NULL || error_set(error, "%s", conflict);
}

void arguments_free(struct arguments *arguments)
{
    inputs_free(&arguments->pool.inputs);
    selection_free(&arguments->pool.selection);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        jit_settings_free(&arguments->settings[side]);
        chosen_jit_free(&arguments->jits[side]);
    }
}

void arguments_print_help(FILE *stream)
{
    fputs("Usage: superpmi [FLAG...] [JIT.so [JIT2.so]] COLLECTION\n"
          "Replay a collection with upstream SuperPMI's command line. Any prefix of a flag will do.\n\n",
          stream);
    for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (flag->take != NULL)
            fprintf(stream, "  -%s %-*s  %s\n", flag->name, (int)(23 - strlen(flag->name)),
                    flag->operand != NULL ? flag->operand : "", flag->help);
    }
    fputs("\nExit status: 0 clean, 1 errors, 2 diffs, 3 misses, 254 the JIT would not load or fits no context,\n"
          "255 any other error.\n\n"
          "Example:\n"
          "  superpmi -p -f failing.mcl libclrjit.so app.mch\n"
          "  superpmi -a -p -details diffs.csv base/libclrjit.so diff/libclrjit.so app.mch\n",
          stream);
}
