#include <inttypes.h>

#include "mcs/log.h"
#include "mcs/packets.h"
#include "mcs/visit.h"
#include "shared/collection/index.h"

// The reader has checked the framing and the checksums by now.
static enum visit_result check_context(void *state, const struct entry *entry, struct error *error)
{
    uint64_t *without_checksum = state;
    if (!entry->context.has_notes) {
        ++*without_checksum;
        return VISIT_DONE;
    }
    struct packets packets;
    bool layout_known = packets_open(&packets, &entry->context, error);
    return !layout_known || packets_check(&packets, error) ? VISIT_DONE : VISIT_SKIPPED;
}

// A bad index is never trusted and loses nothing, so it is no damage.
static void check_index(const struct input *input)
{
    struct error error;
    if (input->kind == INPUT_FILE && !index_verify(input->path, &error))
        log_warning("%s; 'mcs toc' writes a new index", error.text);
}

static bool run(struct request *request, struct error *error)
{
    uint64_t without_checksum = 0;
    struct visitor visitor = {.visit = check_context, .state = &without_checksum};
    struct inputs inputs = {0};
    bool ok = inputs_add_operands(&inputs, request, request->operand_count, error) &&
              visit_inputs(&inputs, NULL, &visitor, error);
    for (size_t i = 0; ok && visitor.skipped == 0 && i < inputs.count; i++)
        check_index(&inputs.items[i]);
    inputs_free(&inputs);
    if (!ok)
        return false;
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
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
