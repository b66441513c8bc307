#include "replay/run/spool.h"

#include <unistd.h>

#include "shared/support/files.h"

enum {
    PENDING_LIMIT = 1 << 20
};

static bool flush(struct spool *spool, struct error *error)
{
    if (spool->flushed == 0 && (spool->file = temporary_file_open(error)) < 0)
        return false;
    if (!file_write(spool->file, spool->pending.bytes, spool->pending.size)) {
        error_errno(error, "cannot write a temporary file in %s", temporary_files_folder());
        if (spool->flushed == 0)
            close(spool->file);
        return false;
    }
    spool->flushed += spool->pending.size;
    spool->pending.size = 0;
    return true;
}

bool spool_append(struct spool *spool, struct span record, struct spooled *place, struct error *error)
{
    if (record.size > UINT32_MAX)
        return error_set(error, "a result of %zu bytes is too large to keep", record.size);
    *place = (struct spooled){spool->flushed + spool->pending.size, (uint32_t)record.size};
    buffer_append(&spool->pending, record.bytes, record.size);
    return spool->pending.size < PENDING_LIMIT || flush(spool, error);
}

bool spool_read(const struct spool *spool, struct spooled place, struct buffer *record, struct error *error)
{
    record->size = 0;
    if (place.size == 0)
        return true;
    if (place.offset >= spool->flushed) {
        buffer_append(record, spool->pending.bytes + (place.offset - spool->flushed), place.size);
        return true;
    }
    return file_read_at(spool->file, buffer_extend(record, place.size), place.size, place.offset) ||
           error_errno(error, "cannot read a temporary file in %s", temporary_files_folder());
}

void spool_free(struct spool *spool)
{
    if (spool->flushed > 0)
        close(spool->file);
    buffer_free(&spool->pending);
    *spool = (struct spool){0};
}
