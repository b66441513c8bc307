#include <errno.h>

#include "mcs/verb.h"
#include "shared/support/files.h"

static bool run(struct request *request, struct error *error)
{
    const char *target = request->operands.items[0];
    if (strcmp(target, "-") == 0)
        return error_set(error, "concat cannot append to a pipe; 'mcs merge - INPUT...' writes to one");
    bool is_new = !system_file_exists(target) && errno == ENOENT;
    return (is_new || inputs_add(&request->inputs, target, error)) &&
           inputs_add_pattern(&request->inputs, request->operands.items[1], false, target, error) &&
           rewrite_inputs(request, target, (struct merge_options){0}, error);
}

const struct verb concat_verb = {
    .name = "concat",
    .usage = "FILE INPUT",
    .summary = "Append one collection to another",
    .details = "FILE is created if need be. It is replaced in one step, so a failure leaves it as it was.",
    .example = "all.mch another.mc",
    .operands = OPERANDS_TWO,
    .run = run,
};
