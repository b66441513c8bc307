#include "mcs/rewrite.h"

static bool run(struct request *request, struct error *error)
{
    struct merge_options options = rewrite_options(request);
    if (request->selection.has_numbers)
        request->selection.inverted = true;
    else
        options.thin = true;
    return rewrite_operands(request, &options, error);
}

const struct verb strip_verb = {
    .name = "strip",
    .usage = "[RANGE] INPUT OUTPUT [-thin]",
    .summary = "Remove the compile results, or the contexts in a range",
    .details = "With a RANGE, even an empty one, the compile results stay unless -thin is given.",
    .example = "app.mch thin.mch",
    .options = OPTION_RANGE | OPTION_THIN,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
