#include "mcs/print/print.h"
#include "mcs/visit.h"

static enum visit_result print_context(void *state, const struct entry *entry, struct error *error)
{
    (void)state;
    return il_print_context(stdout, &entry->context, entry->number, error) ? VISIT_DONE : VISIT_SKIPPED;
}

static bool run(struct request *request, struct error *error)
{
    return visit_operands(request, request->operand_count, &(struct visitor){.visit = print_context}, error);
}

const struct verb il_dump_verb = {
    .name = "ildump",
    .usage = "[RANGE] INPUT...",
    .summary = "Print the IL of each method",
    .details = "A token is shown by name where the context holds one, and otherwise as a number.",
    .example = "--method 'Program:Main' app.mch",
    .options = OPTIONS_SELECT,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
