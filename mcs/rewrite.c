#include <inttypes.h>

#include "mcs/verb.h"

static void log_lost(const char *output, const struct merge_counts *counts)
{
    if (counts->lost.may_be_more)
        log_error("%s lacks what was damaged: at least %" PRIu64 " bytes, and an unknown number of contexts", output,
                  counts->lost.bytes);
    else
        log_error("%s lacks %" PRIu64 " damaged context%s (%" PRIu64 " bytes)", output, counts->damaged,
                  counts->damaged == 1 ? "" : "s", counts->lost.bytes);
}

bool rewrite_inputs(const struct request *request, const char *output, struct merge_options options,
                    struct error *error)
{
    options.selection = &request->selection;
    options.thin |= (request->options & OPTION_THIN) != 0;
    options.warn = log_warning_text;
    if (request->options & (OPTION_LOOSE | OPTION_DEDUP))
        options.dedup = request->options & OPTION_LOOSE ? DEDUP_LOOSE : DEDUP_IDENTITY;
    struct merge_counts counts;
    log_note_output(output);
    if (!merge_collections(&request->inputs, output, &options, &counts, error))
        return false;
    if (options.dedup != DEDUP_NONE && counts.without_notes > 0)
        log_warning("%" PRIu64 " contexts were not recorded by jitrr and have no identity, "
                    "so only exact copies of them were dropped",
                    counts.without_notes);
    log_summary("Loaded %" PRIu64 ", Saved %" PRIu64, counts.passed - counts.damaged, counts.saved);
    if (counts.damaged > 0)
        log_lost(output, &counts);
    return true;
}
