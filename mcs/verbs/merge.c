#include "mcs/verb.h"

static bool run(struct request *request, struct error *error)
{
    const char *output = request->operands.items[0];
    for (size_t i = 1; i < request->operands.count; i++)
        if (!inputs_add_pattern(&request->inputs, request->operands.items[i], request->options & OPTION_RECURSIVE,
                                output, error))
            return false;
    return rewrite_inputs(request, output, (struct merge_options){0}, error);
}

const struct verb merge_verb = {
    .name = "merge",
    .usage = "OUTPUT INPUT... [-recursive] [-dedup] [-loose] [-thin]",
    .summary = "Join collections into one",
    .details = "The output comes first. It may hold several .NET versions and builds.",
    .example = "all.mch 'runs/*.mc' -recursive -dedup -thin",
    .options = OPTION_RECURSIVE | OPTION_DEDUP | OPTION_LOOSE | OPTION_THIN,
    .operands = OPERANDS_TWO_OR_MORE,
    .run = run,
};
