#include "mcs/verb.h"

static bool run(struct request *request, struct error *error)
{
    request->selection.inverted = request->selection.has_numbers;
    return rewrite_inputs(request, request->operands.items[1],
                          (struct merge_options){.thin = !request->selection.has_numbers}, error);
}

const struct verb strip_verb = {
    .name = "strip",
    .usage = "[RANGE] INPUT OUTPUT [-thin]",
    .summary = "Remove the compile results, or the contexts in a range",
    .details = "With a RANGE, even an empty one, the compile results stay unless -thin is given.",
    .example = "app.mch thin.mch",
    .options = OPTION_RANGE | OPTION_THIN,
    .operands = OPERANDS_INPUT_OUTPUT,
    .run = run,
};
