#include "mcs/options.h"

#include <strings.h>

#include "mcs/log.h"

// NOLINTBEGIN(readability-non-const-parameter): the table gives all of these one signature.
static bool add_range(struct request *request, char *value, struct error *error)
{
    return selection_add_numbers(&request->selection, value, error);
}

static bool add_method(struct request *request, char *value, struct error *error)
{
    return filter_add(&request->selection.filter, FILTER_METHOD, value, error);
}

static bool add_assembly(struct request *request, char *value, struct error *error)
{
    return filter_add(&request->selection.filter, FILTER_ASSEMBLY, value, error);
}

static bool add_tier(struct request *request, char *value, struct error *error)
{
    return filter_add(&request->selection.filter, FILTER_TIER, value, error);
}

static bool set_hottest(struct request *request, char *value, struct error *error)
{
    return selection_set_hottest(&request->selection, value, error);
}

static bool add_operand(struct request *request, char *value, struct error *error)
{
    (void)error;
    request->operands[request->operand_count++] = value;
    return true;
}

static bool set_verbosity(struct request *request, char *value, struct error *error)
{
    (void)request;
    return log_set_verbosity(value, error);
}

static bool set_log_path(struct request *request, char *value, struct error *error)
{
    (void)error;
    request->log_path = value;
    return true;
}

static bool ask_for_help(struct request *request, char *value, struct error *error)
{
    (void)value, (void)error;
    request->wants_help = true;
    return true;
}

static bool ask_for_version(struct request *request, char *value, struct error *error)
{
    (void)value, (void)error;
    request->wants_version = true;
    return true;
}
// NOLINTEND(readability-non-const-parameter)

const struct mcs_option options[] = {
    {"-thin", NULL, "Leave out the compile results", OPTION_THIN, NULL},
    {"-recursive", NULL, "Try each pattern in the folders below too", OPTION_RECURSIVE, NULL},
    {"-dedup", NULL, "Keep one context of each identity", OPTION_DEDUP, NULL},
    {"-loose", NULL, "Keep one context of each method, IL and tier", OPTION_LOOSE, NULL},
    {"-legacy", NULL, "Compare only IL, signature shapes and map sizes", OPTION_LEGACY, NULL},
    {"-simple", NULL, "Leave the method's name out of each heading", OPTION_SIMPLE, NULL},
    {"-mcl", "RANGE", "Take RANGE as the range, whatever its file is called", OPTION_RANGE, add_range},
    {"--method", "GLOB", "Only methods such as 'Namespace.Class:Method*'", OPTION_FILTER, add_method},
    {"--assembly", "GLOB", "Only the methods of these assemblies", OPTION_FILTER, add_assembly},
    {"--tier", "NAME", "Only this tier; 'optimized' takes every optimising one", OPTION_FILTER, add_tier},
    {"--hot", "N", "Only the N contexts with the most samples", OPTION_HOT, set_hottest},
    {"-input", "FILE", "Take FILE as the next file, whatever it looks like", 0, add_operand},
    {"-verbosity", "LETTERS", "Print e errors, w warnings, n summaries, a all, q nothing", 0, set_verbosity},
    {"-writeLogFile", "FILE", "Append every message to FILE too", 0, set_log_path},
    {"--help", NULL, "Print this help", 0, ask_for_help},
    {"--version", NULL, "Print the version", 0, ask_for_version},
};
const size_t option_count = COUNT_OF(options);

const char *option_name(const struct mcs_option *option)
{
    return option->spelling + strspn(option->spelling, "-");
}

const struct mcs_option *option_find(const char *name)
{
    for (size_t i = 0; i < option_count; i++)
        if (strcasecmp(name, option_name(&options[i])) == 0)
            return &options[i];
    return NULL;
}
