#include <inttypes.h>

#include "mcs/log.h"
#include "mcs/visit.h"
#include "shared/collection/index.h"

static bool index_input(const struct input *input, struct error *error)
{
    if (input->kind != INPUT_FILE)
        return error_set(error, "%s cannot be indexed: an index lies beside a file and points into it", input->name);
    uint64_t count;
    if (!index_build(input->path, log_warning_text, &count, error))
        return false;
    log_summary("Indexed %" PRIu64 " contexts in %s" INDEX_SUFFIX, count, input->path);
    return true;
}

static bool run(struct request *request, struct error *error)
{
    struct inputs inputs = {0};
    bool ok = inputs_add_operands(&inputs, request, request->operand_count, error);
    for (size_t i = 0; ok && i < inputs.count; i++)
        if (!index_input(&inputs.items[i], error))
            log_error("%s", error->text);
    inputs_free(&inputs);
    return ok;
}

const struct verb toc_verb = {
    .name = "toc",
    .usage = "INPUT...",
    .summary = "Write FILE.mct, an index that makes ranges fast",
    .details = "Each file gets its own. An index that is stale or damaged is noticed and not used.",
    .example = "app.mch",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
