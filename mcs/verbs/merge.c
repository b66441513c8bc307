#include "mcs/rewrite.h"

static bool run(struct request *request, struct error *error)
{
    const char *output = request->operands[0];
    struct inputs inputs = {0};
    bool ok = true;
    for (size_t i = 1; ok && i < request->operand_count; i++)
        ok = inputs_add_pattern(&inputs, request->operands[i], request->options & OPTION_RECURSIVE, output, error);
    struct merge_options options = rewrite_options(request);
    ok = ok && rewrite_inputs(&inputs, output, &options, error);
    inputs_free(&inputs);
    return ok;
}

const struct verb merge_verb = {
    .name = "merge",
    .usage = "OUTPUT INPUT... [-recursive] [-dedup] [-loose] [-thin]",
    .summary = "Join collections into one",
    .details = "The output comes first. Collections of two JIT-EE versions are refused.",
    .example = "all.mch 'runs/*.mc' -recursive -dedup -thin",
    .options = OPTION_RECURSIVE | OPTION_DEDUP | OPTION_LOOSE | OPTION_THIN,
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .run = run,
};
