#include "mcs/print/print.h"
#include "mcs/verb.h"

static bool print_context(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    return dump_context(stdout, &entry->context, entry->number, visitor->request->options & OPTION_SIMPLE, error);
}

const struct verb dump_verb = {
    .name = "dump",
    .usage = "[RANGE] INPUT... [-simple]",
    .summary = "Print every query, answer and result",
    .details = "Each context shows its notes, its queries with their fields by name, the answers that\n"
               "changed on a later call, and its compile results.",
    .example = "14 app.mch",
    .options = OPTIONS_SELECT | OPTION_SIMPLE,
    .operands = OPERANDS_INPUTS,
    .visit = print_context,
};
