#include "mcs/verb.h"

static bool run(struct request *request, struct error *error)
{
    return rewrite_inputs(request, request->operands.items[1], (struct merge_options){0}, error);
}

const struct verb copy_verb = {
    .name = "copy",
    .usage = "[RANGE] INPUT OUTPUT [-thin]",
    .summary = "Copy the contexts that a range or a filter selects",
    .details = "With neither, everything is copied. A filter that matches nothing is an error.",
    .example = "--method 'Program:Main' --tier optimized app.mch main.mch",
    .options = OPTIONS_SELECT | OPTION_THIN,
    .operands = OPERANDS_INPUT_OUTPUT,
    .run = run,
};
