#include "mcs/command_line.h"

#include <strings.h>

#include "shared/support/files.h"
#include "shared/support/text.h"

enum {
    NAME_SIZE = 64
};

struct parser {
    struct request *request;
    char **next; // ends with NULL
    char **after_verb;
    struct error *error;
};

const struct mcs_option options[] = {
    {"-thin", NULL, "Leave out the compile results", OPTION_THIN},
    {"-recursive", NULL, "Try each pattern in the folders below too", OPTION_RECURSIVE},
    {"-dedup", NULL, "Keep one context of each identity", OPTION_DEDUP},
    {"-loose", NULL, "Keep one context of each method, IL and tier", OPTION_LOOSE},
    {"-legacy", NULL, "Compare only IL, signature shapes and map sizes", OPTION_LEGACY},
    {"-simple", NULL, "Leave the method's name out of each heading", OPTION_SIMPLE},
    {"-mcl", "RANGE", "Take RANGE as the range, whatever its file is called", OPTION_RANGE},
    {"--method", "GLOB", "Only methods such as 'Namespace.Class:Method*'", OPTION_METHOD},
    {"--assembly", "GLOB", "Only the methods of these assemblies", OPTION_ASSEMBLY},
    {"--tier", "NAME", "Only this tier; 'optimized' takes every optimising one", OPTION_TIER},
    {"--hot", "N", "Only the N contexts with the most samples", OPTION_HOT},
    {"--find", "TEXT", "Search every part for TEXT, and exit 1 on a find", OPTION_FIND},
    {"-input", "FILE", "Take FILE as the next file, whatever it looks like", OPTION_INPUT},
    {"-verbosity", "LETTERS", "Print e errors, w warnings, n summaries, a all, q nothing", OPTION_VERBOSITY},
    {"-writeLogFile", "FILE", "Append every message to FILE too", OPTION_LOG},
    {"--help", NULL, "Print this help", OPTION_HELP},
    {"--version", NULL, "Print the version", OPTION_VERSION},
};
const size_t option_count = COUNT_OF(options);

// In upstream's order, so "-v" is -verbosity and "-d" is -dump.
static const char *const upstream_switches[] = {
    "help",         "ASMDump", "concat",   "copy",   "dump",   "fracture",
    "dumpMap",      "dumpToc", "jitflags", "ildump", "merge",  "printJITEEVersion",
    "recursive",    "dedup",   "toc",      "input",  "integ",  "mcl",
    "removeDup",    "stat",    "strip",    "thin",   "legacy", "verbosity",
    "writeLogFile", "simple",
};

static const char *option_name(const struct mcs_option *option)
{
    return option->spelling + strspn(option->spelling, "-");
}

static const struct mcs_option *option_find(const char *name)
{
    for (size_t i = 0; i < option_count; i++)
        if (strcasecmp(name, option_name(&options[i])) == 0)
            return &options[i];
    return NULL;
}

static bool apply_option(struct request *request, enum option_bit bit, char *value, struct error *error)
{
    request->options |= bit;
    switch (bit) {
    case OPTION_RANGE:
        return selection_add_numbers(&request->selection, value, error);
    case OPTION_METHOD:
        return filter_add(&request->selection.filter, FILTER_METHOD, value, error);
    case OPTION_ASSEMBLY:
        return filter_add(&request->selection.filter, FILTER_ASSEMBLY, value, error);
    case OPTION_TIER:
        return filter_add(&request->selection.filter, FILTER_TIER, value, error);
    case OPTION_HOT:
        return selection_set_hottest(&request->selection, value, error);
    case OPTION_VERBOSITY:
        return log_set_verbosity(value, error);
    case OPTION_INPUT:
        text_list_add(&request->operands, value);
        return true;
    case OPTION_FIND:
        text_list_add(&request->sought, value);
        return true;
    case OPTION_LOG:
        request->log_path = value;
        return true;
    default:
        return true;
    }
}

static bool reject_word(const char *word, const char *name, bool may_be_option, struct error *error)
{
    LIST(const char *) names = {0};
    for (size_t i = 0; i < verb_count + (may_be_option ? option_count : 0); i++)
        LIST_ADD(names) = i < verb_count ? verbs[i]->name : option_name(&options[i - verb_count]);
    const char *nearest = text_nearest(name, names.items, names.count);
    LIST_FREE(names);

    const char *kind = may_be_option ? "a verb or an option" : "a verb";
    if (nearest == NULL)
        return error_set(error, "'%s' is not %s. 'mcs --help' lists them.", word, kind);
    return error_set(error, "'%s' is not %s. Did you mean '%.*s%s'?", word, kind, (int)strspn(word, "-"), word,
                     nearest);
}

static bool take_verb(struct parser *parser, const struct verb *verb, const char *word)
{
    const struct verb *earlier = parser->request->verb;
    parser->request->verb = verb;
    parser->after_verb = parser->next;
    return earlier == NULL || error_set(parser->error, "'%s' is the verb %s, which cannot be combined with %s", word,
                                        verb->name, earlier->name);
}

static bool take_option(struct parser *parser, const struct mcs_option *option, char *value)
{
    if (option->value_name == NULL && value != NULL)
        return error_set(parser->error, "%s takes no value", option->spelling);
    if (option->value_name != NULL && value == NULL) {
        if (*parser->next == NULL)
            return error_set(parser->error, "%s needs %s after it", option->spelling, option->value_name);
        value = *parser->next++;
    }
    return apply_option(parser->request, option->bit, value, parser->error);
}

static bool take_switch(struct parser *parser, char *word)
{
    char *start = word + (word[1] == '-' ? 2 : 1);
    char *equals = strchr(start, '=');
    char written[NAME_SIZE];
    snprintf(written, sizeof written, "%.*s", (int)strcspn(start, "="), start);
    const char *name = text_expand_switch(written, upstream_switches, COUNT_OF(upstream_switches));

    const struct mcs_option *option = option_find(name);
    if (option != NULL)
        return take_option(parser, option, equals != NULL ? equals + 1 : NULL);
    const struct verb *verb = equals == NULL ? verb_find(name) : NULL;
    return verb != NULL ? take_verb(parser, verb, word) : reject_word(word, start, true, parser->error);
}

// Before the first file, a word may be the verb or a range. A range may also follow its verb, and a .mcl file is one
// wherever it stands.
static bool take_word(struct parser *parser, char *word)
{
    struct request *request = parser->request;
    bool before_files = request->operands.count == 0;
    if (before_files && request->verb == NULL) {
        if (strcasecmp(word, "help") == 0)
            return take_option(parser, option_find(word), NULL);
        if (verb_find(word) != NULL)
            return take_verb(parser, verb_find(word), word);
    }
    bool takes_range = request->verb == NULL || (request->verb->options & OPTION_RANGE);
    bool in_place = before_files || parser->next - 1 == parser->after_verb;
    bool is_range = path_ends_with(word, ".mcl") || (takes_range && in_place && ranges_are_inline(word));
    return take_option(parser, option_find(is_range ? "mcl" : "input"), word);
}

static bool reject_options(const struct verb *verb, unsigned bits, struct error *error)
{
    if (bits & OPTION_RANGE)
        return error_set(error, "%s takes no range", verb->name);
    if (bits & OPTIONS_FILTER)
        return error_set(error, "%s takes no --method, --assembly or --tier; copy does", verb->name);
    const struct mcs_option *option = options;
    while ((option->bit & bits) == 0)
        option++;
    struct buffer takers = {0};
    for (size_t i = 0; i < verb_count; i++)
        if (verbs[i]->options & option->bit)
            buffer_printf(&takers, "%s%s", takers.size > 0 ? ", " : "", verbs[i]->name);
    error_set(error, "%s does not take %s, which is for %s", verb->name, option->spelling, buffer_text(&takers));
    buffer_free(&takers);
    return false;
}

static bool check_request(const struct request *request, struct error *error)
{
    const struct verb *verb = request->verb;
    if (verb == NULL && request->operands.count > 0)
        return reject_word(request->operands.items[0], request->operands.items[0], false, error);
    if (request->options & (OPTION_HELP | OPTION_VERSION))
        return true;
    if (verb == NULL)
        return error_set(error, "no verb was given. 'mcs --help' lists them.");
    unsigned foreign = request->options & ~(verb->options | OPTIONS_OF_ANY_VERB);
    if (foreign != 0)
        return reject_options(verb, foreign, error);
    static const size_t fewest[] = {[OPERANDS_INPUTS] = 1,
                                    [OPERANDS_INPUT_OUTPUT] = 2,
                                    [OPERANDS_ONE] = 1,
                                    [OPERANDS_TWO] = 2,
                                    [OPERANDS_TWO_OR_MORE] = 2};
    bool takes_more = verb->operands == OPERANDS_INPUTS || verb->operands == OPERANDS_TWO_OR_MORE;
    bool has_few = request->operands.count < fewest[verb->operands];
    if (has_few || (request->operands.count > fewest[verb->operands] && !takes_more))
        return error_set(error, "too %s arguments. Usage: mcs %s %s", has_few ? "few" : "many", verb->name,
                         verb->usage);
    if (text_list_has(&request->operands, ""))
        return error_set(error, "an argument is empty. Usage: mcs %s %s", verb->name, verb->usage);
    return !text_list_has(&request->sought, "") || error_set(error, "the TEXT of --find is empty");
}

bool request_parse(struct request *request, char **argv, struct error *error)
{
    *request = (struct request){0};
    struct parser parser = {.request = request, .next = argv + 1, .error = error};
    bool only_files = false;
    while (*parser.next != NULL) {
        char *word = *parser.next++;
        if (only_files)
            text_list_add(&request->operands, word);
        else if (strcmp(word, "--") == 0)
            only_files = true;
        else if (!(word[0] == '-' && word[1] != '\0' ? take_switch(&parser, word) : take_word(&parser, word)))
            return false;
    }
    return check_request(request, error);
}

void request_free(struct request *request)
{
    text_list_free(&request->operands);
    text_list_free(&request->sought);
    inputs_free(&request->inputs);
    selection_free(&request->selection);
}
