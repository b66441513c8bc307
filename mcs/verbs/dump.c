#include "mcs/print/print.h"
#include "mcs/visit.h"

static enum visit_result print_context(void *state, const struct entry *entry, struct error *error)
{
    const struct request *request = state;
    bool simple = request->options & OPTION_SIMPLE;
    return dump_context(stdout, &entry->context, entry->number, simple, error) ? VISIT_DONE : VISIT_SKIPPED;
}

static bool run(struct request *request, struct error *error)
{
    struct visitor visitor = {.visit = print_context, .state = request};
    return visit_operands(request, request->operand_count, &visitor, error);
}

const struct verb dump_verb = {
    .name = "dump",
    .usage = "[RANGE] INPUT... [-simple]",
    .summary = "Print every query, answer and result",
    .details = "Each context shows its notes, its queries with their fields by name, the answers that\n"
               "changed on a later call, and its compile results.",
    .example = "14 app.mch",
    .options = OPTIONS_SELECT | OPTION_SIMPLE,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
