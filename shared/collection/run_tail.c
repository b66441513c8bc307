#include "shared/collection/run_tail.h"

#include <inttypes.h>
#include <stdlib.h>

#include "shared/support/files.h"
#include "shared/support/memory.h"

// Other programs' files may have such a name. One of ours has its exact size or, when it is cut, starts with a half.
static bool is_pending_file(const struct buffer *bytes)
{
    return bytes->size == sizeof(struct pending_file) ||
           (bytes->size >= offsetof(struct pending_contexts, bytes) &&
            load_u64(bytes->bytes + offsetof(struct pending_contexts, size)) < sizeof(struct pending_contexts));
}

void run_tail_remove(const char *run)
{
    char *path = path_with_suffix(run, PENDING_SUFFIX);
    struct buffer bytes = {0};
    if (path_ends_with(run, ".mc") && file_read_whole(path, &bytes, sizeof(struct pending_file)) &&
        is_pending_file(&bytes))
        system_file_remove(path);
    buffer_free(&bytes);
    free(path);
}

bool run_tail_extract(struct buffer *bytes, uint64_t written, struct error *error)
{
    if (!is_pending_file(bytes)) {
        bytes->size = 0;
        return true;
    }
    struct pending_file *file = must_allocate(1, sizeof *file);
    memcpy(file, bytes->bytes, bytes->size < sizeof *file ? bytes->size : sizeof *file);
    // On a full disk the process gets only a part of the file, and never uses it.
    bool is_whole = bytes->size == sizeof *file || file->halves[0].offset == 0;
    bool lacks_nothing = true;
    bytes->size = 0;
    unsigned first = file->halves[1].offset < file->halves[0].offset;
    for (unsigned i = 0; i < 2; i++) {
        const struct pending_contexts *half = &file->halves[first ^ i];
        is_whole &= half->size <= sizeof half->bytes;
        if (written == RUN_IS_ABSENT && half->size > 0)
            written = half->offset;
        uint64_t known = written > half->offset ? written - half->offset : 0;
        if (half->size > sizeof half->bytes || known >= half->size)
            continue;
        if (written < half->offset)
            lacks_nothing = error_set(error, "%" PRIu64 " bytes before its pending contexts were never written",
                                      half->offset - written);
        buffer_append(bytes, half->bytes + known, half->size - known);
        written = half->offset + half->size;
    }
    free(file);
    return is_whole ? lacks_nothing : error_set(error, "the run's " PENDING_SUFFIX " file is cut short or damaged");
}
