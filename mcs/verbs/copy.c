#include "mcs/rewrite.h"

static bool run(struct request *request, struct error *error)
{
    struct merge_options options = rewrite_options(request);
    return rewrite_operands(request, &options, error);
}

const struct verb copy_verb = {
    .name = "copy",
    .usage = "[RANGE] INPUT OUTPUT [-thin]",
    .summary = "Copy the contexts that a range or a filter selects",
    .details = "With neither, everything is copied. A filter that matches nothing is an error.",
    .example = "--method 'Program:Main' --tier optimized app.mch main.mch",
    .options = OPTIONS_SELECT | OPTION_THIN,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
