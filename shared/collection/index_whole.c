// The jobs of index.h that read a whole collection.
#include "shared/collection/index.h"

#include <inttypes.h>

static bool add_entry(void *writer, struct entry *entry, struct error *error)
{
    (void)error;
    index_writer_add(writer, context_identity(&entry->context), entry->offset);
    return true;
}

bool index_build(const char *path, warning_handler *warn, uint64_t *count, struct error *error)
{
    struct output *writer = index_writer_open(path, error);
    struct reader_options options = {.check = CHECK_EVERYTHING, .warn = warn};
    struct reader_counts counts;
    if (writer != NULL && reader_visit(&INPUTS_OF_FILE(path), options, add_entry, writer, &counts, error) &&
        (counts.damaged == 0 ||
         error_set(error, "%s is damaged, so it gets no index: 'jitrr mcs repair' keeps its whole contexts", path)) &&
        index_writer_finish(writer, error)) {
        *count = counts.contexts;
        return output_commit(writer, error);
    }
    output_discard(writer);
    return false;
}

static bool compare_entry(void *state, struct entry *entry, struct error *error)
{
    const struct index *index = state;
    struct index_entry stored;
    if (entry->number > index->count)
        return true;
    if (!index_read(index, (uint32_t)(entry->number - 1), &stored, error))
        return false;
    if (!index_entry_is_sound(&stored))
        return error_set(error, "entry %" PRIu64 " is damaged, or another tool wrote it", entry->number);
    return (stored.number == entry->number && index_entry_describes(&stored, &entry->context, entry->offset)) ||
           error_set(error, "it is stale: entry %" PRIu64 " describes another context", entry->number);
}

static bool compare_entries(struct index *index, const char *path, struct error *error)
{
    struct reader_counts counts;
    struct reader_options options = {.warn = warning_ignore};
    return reader_visit(&INPUTS_OF_FILE(path), options, compare_entry, index, &counts, error) &&
           (counts.passed == index->count ||
            error_set(error, "it is stale: it has %u entries for %" PRIu64 " contexts", index->count, counts.passed));
}

bool index_verify(const char *path, struct error *error)
{
    char *index_path = index_find(path);
    struct index index = {.file = -1};
    bool verified =
        index_path == NULL || (index_open(&index, index_path, error) &&
                               (compare_entries(&index, path, error) || error_prefix(error, "%s", index_path)));
    index_close(&index);
    free(index_path);
    return verified;
}
