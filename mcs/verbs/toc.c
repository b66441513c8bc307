#include <inttypes.h>

#include "mcs/verb.h"
#include "shared/collection/index.h"

static bool run(struct request *request, struct error *error)
{
    LIST_EACH (input, request->inputs) {
        uint64_t count;
        if (input->kind != INPUT_FILE)
            log_error("%s cannot be indexed: an index lies beside a file and points into it", input->name);
        else if (index_build(input->path, log_warning_text, &count, error))
            log_summary("Indexed %" PRIu64 " contexts in %s" INDEX_SUFFIX, count, input->path);
        else
            log_error("%s", error->text);
    }
    return true;
}

const struct verb toc_verb = {
    .name = "toc",
    .usage = "INPUT...",
    .summary = "Write FILE.mct, an index that makes ranges fast",
    .details = "Each file gets its own. An index that is stale or damaged is noticed and not used.",
    .example = "app.mch",
    .operands = OPERANDS_INPUTS,
    .run = run,
};
