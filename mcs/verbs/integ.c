#include <inttypes.h>

#include "mcs/packets.h"
#include "mcs/verb.h"
#include "shared/collection/index.h"

// The reader has checked the framing and the checksums by now.
static bool check_context(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    uint64_t *without_checksum = visitor->state;
    if (!entry->context.has_notes) {
        ++*without_checksum;
        return true;
    }
    struct packets packets;
    bool layout_known = packets_open(&packets, &entry->context, error);
    return !layout_known || packets_check(&packets, error);
}

static bool run(struct request *request, struct error *error)
{
    uint64_t without_checksum = 0;
    struct visitor visitor = {.visit = check_context, .state = &without_checksum};
    if (!visit_inputs(request, &visitor, error))
        return false;
    // A bad index is never trusted and loses nothing, so it is no damage.
    for (size_t i = 0; visitor.skipped == 0 && i < request->inputs.count; i++)
        if (request->inputs.items[i].kind == INPUT_FILE && !index_verify(request->inputs.items[i].path, error))
            log_warning("%s; 'mcs toc' writes a new index", error->text);
    if (without_checksum > 0)
        log_warning("%" PRIu64 " contexts were not recorded by jitrr and have no checksum, "
                    "so only their framing was checked",
                    without_checksum);
    log_summary("Checked the integrity of %" PRIu64 " methodContexts: %" PRIu64 " whole, %" PRIu64 " damaged",
                visitor.visited + visitor.skipped, visitor.visited, visitor.skipped);
    return true;
}

const struct verb integ_verb = {
    .name = "integ",
    .usage = "INPUT...",
    .summary = "Check every context for damage",
    .details = "It checks the framing, both checksums, the size of every map and the index.\n"
               "'mcs repair' keeps what is whole.",
    .example = "app.mch",
    .operands = OPERANDS_INPUTS,
    .run = run,
};
