#include "mcs/print/print.h"
#include "mcs/verb.h"

static bool print_context(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    (void)visitor;
    return il_print_context(stdout, &entry->context, entry->number, error);
}

const struct verb il_dump_verb = {
    .name = "ildump",
    .usage = "[RANGE] INPUT...",
    .summary = "Print the IL of each method",
    .details = "A token is shown by name where the context holds one, and otherwise as a number.",
    .example = "--method 'Program:Main' app.mch",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUTS,
    .visit = print_context,
};
