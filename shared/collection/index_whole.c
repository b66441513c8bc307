// The jobs of index.h that read a whole collection.
#include "shared/collection/index.h"

#include <inttypes.h>
#include <unistd.h>

static bool visit_file(const char *path, struct reader_options options, entry_visitor *visit, void *state,
                       struct reader_counts *counts, struct error *error)
{
    struct input file = {.kind = INPUT_FILE, .path = (char *)path, .name = (char *)path};
    return reader_visit(&(struct inputs){.items = &file, .count = 1}, options, visit, state, counts, error);
}

static bool add_entry(void *writer, struct entry *entry, struct error *error)
{
    (void)error;
    index_writer_add(writer, context_identity(&entry->context), entry->offset);
    return true;
}

bool index_build(const char *path, warning_handler *warn, uint64_t *count, struct error *error)
{
    struct index_writer *writer = index_writer_open(path, error);
    struct reader_options options = {.check = CHECK_EVERYTHING, .warn = warn};
    struct reader_counts counts;
    if (writer != NULL && visit_file(path, options, add_entry, writer, &counts, error) &&
        (counts.damaged == 0 ||
         error_set(error, "%s is damaged, so it gets no index: 'mcs repair' keeps its whole contexts", path)) &&
        index_writer_finish(writer, error)) {
        *count = counts.contexts;
        return index_writer_commit(writer, error);
    }
    index_writer_discard(writer);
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

bool index_verify(const char *path, struct error *error)
{
    char *index_path = must_format("%s" INDEX_SUFFIX, path);
    struct index index;
    struct reader_counts counts;
    bool verified = access(index_path, F_OK) != 0;
    if (!verified && index_open(&index, index_path, error)) {
        verified =
            (visit_file(path, (struct reader_options){.warn = warning_ignore}, compare_entry, &index, &counts, error) &&
             (counts.passed == index.count ||
              error_set(error, "it is stale: it has %u entries for %" PRIu64 " contexts", index.count,
                        counts.passed))) ||
            error_prefix(error, "%s", index_path);
        index_close(&index);
    }
    free(index_path);
    return verified;
}
