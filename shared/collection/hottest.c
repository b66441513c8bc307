#include "shared/collection/hottest.h"

#include <unistd.h>

#include "shared/collection/samples.h"
#include "shared/support/files.h"

struct candidate {
    uint64_t samples;
    uint64_t number;
    const struct input *input;
    uint64_t offset;
    uint64_t stored_offset;
    size_t size;
};

bool hottest_add(struct hottest *hottest, const struct entry *entry, struct error *error)
{
    const struct context *context = &entry->context;
    uint64_t samples = samples_count(samples_section(context));
    if (samples == 0)
        return true;
    if (hottest->count == 0 && (hottest->store = temporary_file_open(error)) < 0)
        return false;
    LIST_ADD(*hottest) =
        (struct candidate){samples, entry->number, entry->input, entry->offset, hottest->stored, context->size};
    hottest->stored += context->size;
    return file_write(hottest->store, context->bytes, context->size) ||
           error_errno(error, "cannot write a temporary file in %s", temporary_files_folder());
}

static int compare_candidates(const void *left_candidate, const void *right_candidate)
{
    const struct candidate *left = left_candidate;
    const struct candidate *right = right_candidate;
    return left->samples != right->samples ? ORDER(right->samples, left->samples) : ORDER(left->number, right->number);
}

enum read_result hottest_next(struct hottest *hottest, struct entry *entry, struct error *error)
{
    if (hottest->taken == hottest->count)
        return READ_END;
    if (hottest->taken == 0)
        LIST_SORT(*hottest, compare_candidates);
    const struct candidate *next = &hottest->items[hottest->taken++];
    *entry = (struct entry){.number = next->number, .count = 1, .input = next->input, .offset = next->offset};
    hottest->context.size = 0;
    uint8_t *bytes = buffer_extend(&hottest->context, next->size);
    if (!file_read_at(hottest->store, bytes, next->size, next->stored_offset)) {
        error_errno(error, "cannot read a temporary file in %s", temporary_files_folder());
        return READ_FAILED;
    }
    return context_open(&entry->context, bytes, next->size, CHECK_FRAMING, error) ? READ_CONTEXT : READ_FAILED;
}

void hottest_free(struct hottest *hottest)
{
    if (hottest->count > 0)
        close(hottest->store);
    LIST_FREE(*hottest);
    buffer_free(&hottest->context);
}
