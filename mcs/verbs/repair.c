#include "mcs/verb.h"

static bool run(struct request *request, struct error *error)
{
    return rewrite_inputs(request, request->operands.items[1], (struct merge_options){.salvage = true}, error);
}

const struct verb repair_verb = {
    .name = "repair",
    .usage = "INPUT OUTPUT [-thin]",
    .summary = "Keep every whole context of a damaged collection",
    .details = "Each loss is named and makes the exit status 255; OUTPUT is written all the same.\n"
               "This is the only verb that replaces an input in which it found damage.",
    .example = "torn.mch whole.mch",
    .options = OPTION_THIN,
    .operands = OPERANDS_INPUT_OUTPUT,
    .run = run,
};
