#include "record/launch/lone_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/collection/index.h"
#include "shared/support/digest_table.h"
#include "shared/support/files.h"

// Whether every context is whole, is the first of its kind, and has no samples to be folded in.
static bool index_if_finished(const struct inputs *inputs, struct index_writer *index, struct merge_counts *counts)
{
    const struct merge_options options = {.dedup = DEDUP_IDENTITY};
    struct reader *reader =
        reader_open(inputs, &(struct reader_options){.check = CHECK_EVERYTHING, .warn = warning_ignore});
    struct digest_table seen = {0};
    struct entry entry;
    struct error error;
    enum read_result result;
    while ((result = reader_next(reader, &entry, &error)) == READ_CONTEXT && entry.in_place) {
        digest_table_at(&seen, dedup_key(&entry.context, &options), 0);
        if (seen.count == counts->saved)
            break;
        index_writer_add(index, &entry.context, entry.offset);
        counts->passed = counts->loaded = ++counts->saved;
        counts->bytes += entry.context.size;
    }
    free(seen.slots);
    reader_close(reader);
    return result == READ_END && counts->saved > 0;
}

// Links, devices, compression and other people's files are left to the merge.
static bool can_stand_for(const char *input, const char *output)
{
    struct stat old;
    if (path_ends_with(output, ".gz"))
        return false;
    if (lstat(output, &old) != 0)
        return true;
    return S_ISREG(old.st_mode) && old.st_uid == geteuid() && access(output, W_OK) == 0 &&
           chown(input, old.st_uid, old.st_gid) == 0 && chmod(input, old.st_mode & ACCESSPERMS) == 0;
}

enum move_result lone_file_move(const struct inputs *inputs, const char *output, struct merge_counts *counts,
                                struct error *error)
{
    *counts = (struct merge_counts){0};
    if (inputs->count != 1 || !can_stand_for(inputs->items->path, output))
        return MOVE_UNSUITABLE;
    struct index_writer *index = index_writer_open(output, error);
    if (index != NULL && index_if_finished(inputs, index, counts) && index_writer_finish(index, error) &&
        rename(inputs->items->path, output) == 0)
        return index_writer_commit(index, error) ? MOVE_DONE : MOVE_FAILED;
    index_writer_discard(index);
    return MOVE_UNSUITABLE;
}
