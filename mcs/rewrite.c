#include "mcs/rewrite.h"

#include <inttypes.h>

#include "mcs/log.h"
#include "mcs/visit.h"

struct merge_options rewrite_options(const struct request *request)
{
    struct merge_options options = {
        .selection = &request->selection,
        .thin = request->options & OPTION_THIN,
        .warn = log_warning_text,
    };
    if (request->options & OPTION_LOOSE)
        options.dedup = DEDUP_LOOSE;
    else if (request->options & OPTION_DEDUP)
        options.dedup = DEDUP_IDENTITY;
    return options;
}

struct exact_matches {
    const struct merge_options *options;
    uint64_t count; // of the contexts that no rule but equal bytes applies to
};

static void count_exact_matches(void *observer, const struct entry *entry, bool duplicate)
{
    (void)duplicate;
    struct exact_matches *exact = observer;
    struct identity key;
    if (!entry->context.has_notes && (exact->options->key == NULL || !exact->options->key(&entry->context, &key)))
        exact->count++;
}

bool rewrite_inputs(const struct inputs *inputs, const char *output, const struct merge_options *options,
                    struct error *error)
{
    struct merge_options checked = *options;
    // Only joining can mix versions. A file that is mixed already must stay open to being cut apart.
    checked.mixed_versions = inputs->count == 1 && options->dedup == DEDUP_NONE;
    struct exact_matches exact = {options, 0};
    checked.observe = count_exact_matches;
    checked.observer = &exact;
    struct merge_counts counts;
    log_note_output(output);
    if (!merge_collections(inputs, output, &checked, &counts, error))
        return false;
    if (options->dedup != DEDUP_NONE && exact.count > 0)
        log_warning("%" PRIu64 " contexts were not recorded by jitrr and have no identity, "
                    "so only exact copies of them were dropped",
                    exact.count);
    log_summary("Loaded %" PRIu64 ", Saved %" PRIu64, counts.passed - counts.damaged, counts.saved);
    if (counts.damaged > 0)
        log_error("%s lacks %" PRIu64 " damaged context%s", output, counts.damaged, counts.damaged == 1 ? "" : "s");
    return true;
}

bool rewrite_operands(const struct request *request, const struct merge_options *options, struct error *error)
{
    struct inputs inputs = {0};
    bool ok = inputs_add_operands(&inputs, request, 1, error) &&
              rewrite_inputs(&inputs, request->operands[1], options, error);
    inputs_free(&inputs);
    return ok;
}
