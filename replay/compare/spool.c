#include "replay/compare/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/support/files.h"
#include "shared/support/memory.h"

enum {
    PENDING_LIMIT = 1 << 20
};

static bool create_file(struct spool *spool, struct error *error)
{
    char *path = must_format("%s/jitrr-XXXXXX", temporary_files_folder());
    spool->file = mkostemp(path, O_CLOEXEC);
    bool created =
        spool->file >= 0 || error_errno(error, "cannot make a temporary file in %s", temporary_files_folder());
    if (created)
        unlink(path);
    free(path);
    return created;
}

static bool flush(struct spool *spool, struct error *error)
{
    if (spool->flushed == 0 && !create_file(spool, error))
        return false;
    for (size_t done = 0; done < spool->pending.size;) {
        ssize_t count = pwrite(spool->file, spool->pending.bytes + done, spool->pending.size - done,
                               (off_t)(spool->flushed + done));
        if (count < 0 && errno != EINTR) {
            error_errno(error, "cannot write a temporary file in %s", temporary_files_folder());
            if (spool->flushed == 0)
                close(spool->file);
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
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
    ssize_t count = pread(spool->file, buffer_extend(record, place.size), place.size, (off_t)place.offset);
    return count == (ssize_t)place.size ||
           error_errno(error, "cannot read a temporary file in %s", temporary_files_folder());
}

void spool_free(struct spool *spool)
{
    if (spool->flushed > 0)
        close(spool->file);
    buffer_free(&spool->pending);
    *spool = (struct spool){0};
}
