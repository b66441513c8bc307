// The jobs of index.h that read a whole collection.
#include "shared/collection/index.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/support/memory.h"

static bool add_single_file(struct inputs *inputs, const char *path, struct error *error)
{
    return inputs_add(inputs, path, error) &&
           ((inputs->items[0].kind == INPUT_FILE && !inputs->items[0].found) ||
            error_set(error, "cannot index %s: a folder, a zip or a pipe must first be merged into a file", path));
}

static bool add_entries(struct index_writer *writer, struct reader *reader, warning_handler *warn, struct error *error)
{
    struct entry entry;
    for (;;) {
        enum read_result result = reader_next(reader, &entry, error);
        if (result == READ_CONTEXT)
            index_writer_add(writer, context_identity(&entry.context), entry.offset);
        else if (result == READ_DAMAGED)
            collection_warn(warn, "%s", error->text);
        else
            return result == READ_END;
    }
}

bool index_build(const char *path, warning_handler *warn, uint64_t *count, struct error *error)
{
    struct inputs inputs = {0};
    struct index_writer *writer = add_single_file(&inputs, path, error) ? index_writer_open(path, error) : NULL;
    struct reader *reader = reader_open(&inputs, &(struct reader_options){.check = CHECK_EVERYTHING, .warn = warn});
    bool built =
        writer != NULL && add_entries(writer, reader, warn, error) &&
        (reader_counts(reader).damaged == 0 ||
         error_set(error, "%s is damaged, so it gets no index: 'mcs repair' keeps its whole contexts", path)) &&
        index_writer_finish(writer, error);
    *count = reader_counts(reader).contexts;
    reader_close(reader);
    inputs_free(&inputs);
    if (built)
        return index_writer_commit(writer, error);
    index_writer_discard(writer);
    return false;
}

static bool compare_entries(const struct index *index, struct reader *reader, struct error *error)
{
    struct entry entry;
    enum read_result result;
    while ((result = reader_next(reader, &entry, error)) != READ_END) {
        struct index_entry stored;
        if (result == READ_FAILED)
            return false;
        if (result == READ_DAMAGED || entry.number > index->count)
            continue;
        if (!index_read(index, (uint32_t)(entry.number - 1), &stored, error))
            return false;
        if (!index_entry_is_sound(&stored))
            return error_set(error, "entry %" PRIu64 " is damaged, or another tool wrote it", entry.number);
        if (stored.number != entry.number || !index_entry_describes(&stored, &entry.context, entry.offset))
            return error_set(error, "it is stale: entry %" PRIu64 " describes another context", entry.number);
    }
    uint64_t count = reader_counts(reader).passed;
    return count == index->count ||
           error_set(error, "it is stale: it has %u entries for %" PRIu64 " contexts", index->count, count);
}

bool index_verify(const char *path, struct error *error)
{
    char *index_path = must_format("%s" INDEX_SUFFIX, path);
    struct inputs inputs = {0};
    struct index index;
    bool verified = access(index_path, F_OK) != 0;
    if (!verified && add_single_file(&inputs, path, error) && index_open(&index, index_path, error)) {
        struct reader *reader =
            reader_open(&inputs, &(struct reader_options){.check = CHECK_FRAMING, .warn = warning_ignore});
        verified = compare_entries(&index, reader, error) || error_prefix(error, "%s", index_path);
        reader_close(reader);
        index_close(&index);
    }
    inputs_free(&inputs);
    free(index_path);
    return verified;
}
