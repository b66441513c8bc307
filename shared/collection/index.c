#include "shared/collection/index.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/collection/destination.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

#define INDEX_MARK "INDX"

enum {
    MARK_SIZE = 4,
    HEADER_SIZE = MARK_SIZE + sizeof(uint32_t),
    WRITE_SIZE = 64 << 10,
};

_Static_assert(sizeof(struct index_entry) == 48, "upstream's entries have 48 bytes");

struct index_writer {
    struct destination destination;
    struct buffer pending;
    uint64_t count;
    int failure; // the errno of the first
};

static uint64_t entry_offset(uint32_t position)
{
    return HEADER_SIZE + (uint64_t)position * sizeof(struct index_entry);
}

static bool read_framing(struct index *index)
{
    uint8_t header[HEADER_SIZE];
    uint8_t closing[MARK_SIZE];
    struct stat status;
    if (!file_read_at(index->file, header, sizeof header, 0) || memcmp(header, INDEX_MARK, MARK_SIZE) != 0)
        return false;
    index->count = load_u32(header + MARK_SIZE);
    return fstat(index->file, &status) == 0 && (uint64_t)status.st_size == entry_offset(index->count) + MARK_SIZE &&
           file_read_at(index->file, closing, sizeof closing, entry_offset(index->count)) &&
           memcmp(closing, INDEX_MARK, MARK_SIZE) == 0;
}

bool index_open(struct index *index, const char *path, struct error *error)
{
    *index = (struct index){.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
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

struct index_writer *index_writer_open(const char *path, struct error *error)
{
    struct destination destination;
    char *index_path = must_format("%s" INDEX_SUFFIX, path);
    bool opened = destination_open(&destination, index_path, error);
    free(index_path);
    if (!opened)
        return NULL;
    struct index_writer *writer = must_allocate(1, sizeof *writer);
    writer->destination = destination;
    // The count is filled in at the end.
    buffer_append(&writer->pending, INDEX_MARK "\0\0\0", HEADER_SIZE);
    return writer;
}

static void write_pending(struct index_writer *writer)
{
    if (writer->failure == 0 && !destination_write(&writer->destination, writer->pending.bytes, writer->pending.size))
        writer->failure = errno;
    writer->pending.size = 0;
}

void index_writer_add(struct index_writer *writer, struct identity identity, uint64_t offset)
{
    if (++writer->count > UINT32_MAX)
        writer->failure = EOVERFLOW;
    struct index_entry entry = entry_for(identity, (uint32_t)writer->count, offset);
    buffer_append(&writer->pending, &entry, sizeof entry);
    if (writer->pending.size >= WRITE_SIZE)
        write_pending(writer);
}

bool index_writer_finish(struct index_writer *writer, struct error *error)
{
    buffer_append(&writer->pending, INDEX_MARK, MARK_SIZE);
    write_pending(writer);
    uint32_t count = (uint32_t)writer->count;
    errno = writer->failure;
    return (writer->failure == 0 &&
            pwrite(writer->destination.file, &count, sizeof count, MARK_SIZE) == sizeof count) ||
           error_errno(error, "cannot write %s", writer->destination.name);
}

bool index_writer_commit(struct index_writer *writer, struct error *error)
{
    bool committed = destination_commit(&writer->destination, error);
    index_writer_discard(writer);
    return committed;
}

void index_writer_discard(struct index_writer *writer)
{
    if (writer == NULL)
        return;
    destination_discard(&writer->destination);
    buffer_free(&writer->pending);
    free(writer);
}
