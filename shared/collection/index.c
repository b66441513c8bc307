#include "shared/collection/index.h"

#include <inttypes.h>

#include "shared/support/files.h"

#define INDEX_MARK "INDX"

enum {
    MARK_SIZE = 4,
    HEADER_SIZE = MARK_SIZE + sizeof(uint32_t),
};

_Static_assert(sizeof(struct index_entry) == 48, "upstream's entries have 48 bytes");

static uint64_t entry_offset(uint32_t position)
{
    return HEADER_SIZE + (uint64_t)position * sizeof(struct index_entry);
}

static bool read_framing(struct index *index)
{
    uint8_t header[HEADER_SIZE];
    uint8_t closing[MARK_SIZE];
    struct file_facts facts;
    if (!file_read_at(index->file, header, sizeof header, 0) || memcmp(header, INDEX_MARK, MARK_SIZE) != 0)
        return false;
    index->count = load_u32(header + MARK_SIZE);
    return file_examine(index->file, &facts) && facts.size == entry_offset(index->count) + MARK_SIZE &&
           file_read_at(index->file, closing, sizeof closing, entry_offset(index->count)) &&
           memcmp(closing, INDEX_MARK, MARK_SIZE) == 0;
}

bool index_open(struct index *index, const char *path, struct error *error)
{
    *index = (struct index){.file = file_open_at_once(path)};
    if (index->file < 0)
        return error_errno(error, "cannot read %s", path);
    if (read_framing(index))
        return true;
    index_close(index);
    return error_set(error, "%s is damaged, or is not an index", path);
}

bool index_read(const struct index *index, uint32_t position, struct index_entry *entry, struct error *error)
{
    return file_read_at(index->file, entry, sizeof *entry, entry_offset(position)) ||
           error_errno(error, "cannot read entry %" PRIu64 " of the index", (uint64_t)position + 1);
}

static struct index_entry with_check(struct index_entry entry)
{
    uint64_t hash = hash_64(&entry, offsetof(struct index_entry, check));
    memcpy(entry.check, &hash, sizeof entry.check);
    return entry;
}

static struct index_entry entry_for(struct identity identity, uint32_t number, uint64_t offset)
{
    struct index_entry entry = {.offset = offset, .number = number};
    identity_format(&identity, entry.identity);
    return with_check(entry);
}

bool index_entry_is_sound(const struct index_entry *entry)
{
    struct index_entry expected = with_check(*entry);
    return memcmp(entry, &expected, sizeof expected) == 0;
}

bool index_entry_describes(const struct index_entry *entry, const struct context *context, uint64_t offset)
{
    struct index_entry expected = entry_for(context_identity(context), entry->number, offset);
    return memcmp(entry, &expected, sizeof expected) == 0;
}

uint64_t index_number_at(const struct index *index, uint64_t offset)
{
    struct index_entry entry;
    struct error ignored;
    for (uint32_t low = 0, high = index->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (!index_read(index, middle, &entry, &ignored) || !index_entry_is_sound(&entry))
            break;
        if (entry.offset == offset)
            return entry.number;
        if (entry.offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

void index_close(struct index *index)
{
    if (index->file >= 0)
        close(index->file);
    *index = (struct index){.file = -1};
}

char *index_find(const char *collection)
{
    char *path = must_format("%s" INDEX_SUFFIX, collection);
    if (system_file_exists(path))
        return path;
    free(path);
    return NULL;
}

struct output *index_writer_open(const char *path, struct error *error)
{
    char *index_path = must_format("%s" INDEX_SUFFIX, path);
    struct output *index = output_open(index_path, error);
    free(index_path);
    // The count is filled in at the end.
    if (index != NULL)
        output_write(index, INDEX_MARK "\0\0\0", HEADER_SIZE);
    return index;
}

static uint64_t entries_written(struct output *index)
{
    return (output_size(index) - HEADER_SIZE) / sizeof(struct index_entry);
}

void index_writer_add(struct output *index, struct identity identity, uint64_t offset)
{
    struct index_entry entry = entry_for(identity, (uint32_t)entries_written(index) + 1, offset);
    output_write(index, &entry, sizeof entry);
}

bool index_writer_finish(struct output *index, struct error *error)
{
    uint64_t count = entries_written(index);
    output_write(index, INDEX_MARK, MARK_SIZE);
    return (count <= UINT32_MAX || error_set(error, "an index cannot hold %" PRIu64 " contexts", count)) &&
           output_finish(index, error) && output_amend(index, MARK_SIZE, &count, sizeof(uint32_t), error);
}
