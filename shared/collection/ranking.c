#include "shared/collection/ranking.h"

#include <stdlib.h>

#include "shared/collection/samples.h"
#include "shared/support/files.h"

struct candidate {
    uint64_t samples;
    uint64_t number;
    const struct input *input;
    uint64_t offset;
    bool in_place;
    uint64_t stored_offset;
    size_t size;
};

bool ranking_add(struct ranking *ranking, const struct entry *entry, struct error *error)
{
    const struct context *context = &entry->context;
    struct candidate candidate = {.samples = samples_count(samples_section(context)),
                                  .number = entry->number,
                                  .input = entry->input,
                                  .offset = entry->offset,
                                  .in_place = entry->in_place,
                                  .stored_offset = ranking->store.size,
                                  .size = context->size};
    if (candidate.samples == 0)
        return true;
    if (ranking_count(ranking) == 0 && !destination_open_scratch(&ranking->store, error))
        return false;
    buffer_append(&ranking->candidates, &candidate, sizeof candidate);
    return destination_write(&ranking->store, context->bytes, context->size) ||
           error_errno(error, "cannot write %s", ranking->store.name);
}

size_t ranking_count(const struct ranking *ranking)
{
    return ranking->candidates.size / sizeof(struct candidate);
}

static int compare_candidates(const void *left_candidate, const void *right_candidate)
{
    const struct candidate *left = left_candidate;
    const struct candidate *right = right_candidate;
    if (left->samples != right->samples)
        return left->samples > right->samples ? -1 : 1;
    return (left->number > right->number) - (left->number < right->number);
}

enum read_result ranking_next(struct ranking *ranking, struct entry *entry, struct error *error)
{
    if (ranking->taken == ranking_count(ranking))
        return READ_END;
    struct candidate *candidates = (void *)ranking->candidates.bytes;
    if (ranking->taken == 0)
        qsort(candidates, ranking_count(ranking), sizeof *candidates, compare_candidates);
    const struct candidate *next = &candidates[ranking->taken++];
    entry->number = next->number;
    entry->input = next->input;
    entry->offset = next->offset;
    entry->in_place = next->in_place;
    ranking->context.size = 0;
    uint8_t *bytes = buffer_extend(&ranking->context, next->size);
    if (!file_read_at(ranking->store.file, bytes, next->size, next->stored_offset)) {
        error_errno(error, "cannot read %s", ranking->store.name);
        return READ_FAILED;
    }
    return context_open(&entry->context, bytes, next->size, CHECK_FRAMING, error) ? READ_CONTEXT : READ_FAILED;
}

void ranking_free(struct ranking *ranking)
{
    if (ranking_count(ranking) > 0)
        destination_discard(&ranking->store);
    buffer_free(&ranking->candidates);
    buffer_free(&ranking->context);
}
