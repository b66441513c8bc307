#include "mcs/rewrite.h"

static bool run(struct request *request, struct error *error)
{
    struct merge_options options = rewrite_options(request);
    options.salvage = true;
    return rewrite_operands(request, &options, error);
}

const struct verb repair_verb = {
    .name = "repair",
    .usage = "INPUT OUTPUT [-thin]",
    .summary = "Keep every whole context of a damaged collection",
    .details = "Each loss is named and makes the exit status 255; OUTPUT is written all the same.\n"
               "This is the only verb that replaces an input in which it found damage.",
    .example = "torn.mch whole.mch",
    .options = OPTION_THIN,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
