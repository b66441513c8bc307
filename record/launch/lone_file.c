#include "record/launch/lone_file.h"

#include "record/launch/file_kinds.h"
#include "shared/collection/index.h"
#include "shared/format/context_list.h"
#include "shared/format/samples.h"
#include "shared/support/digest_table.h"
#include "shared/support/files.h"

// Whether the shim's list covers the whole file, no identity comes twice, and there are no samples to be folded in.
static bool index_if_finished(const char *input, struct output *index, struct merge_counts *counts)
{
    AUTO_FREE char *list_path = path_with_suffix(input, CONTEXT_LIST_SUFFIX);
    AUTO_FREE char *samples_path = path_with_suffix(input, SIDE_FILE_SUFFIX);
    AUTO_FREE_BY(buffer_free) struct buffer list = {0};
    struct digest_table seen = {0};
    bool finished = !system_file_exists(samples_path) && file_read_whole(list_path, &list, SIZE_MAX);
    const struct listed_context *listed = (const void *)list.bytes;
    for (size_t i = 0; finished && i < list.size / sizeof *listed; i++) {
        digest_table_at(&seen, listed[i].identity, 0);
        finished = seen.count == i + 1 && listed[i].offset == counts->bytes;
        index_writer_add(index, listed[i].identity, listed[i].offset);
        counts->passed = counts->loaded = ++counts->saved;
        counts->bytes += listed[i].size;
    }
    free(seen.slots);
    struct file_facts facts;
    return finished && counts->saved > 0 && path_examine(input, &facts) && facts.size == counts->bytes;
}

enum move_result lone_file_move(const struct inputs *inputs, const char *output, struct merge_counts *counts,
                                struct error *error)
{
    *counts = (struct merge_counts){0};
    // Links, devices, compression and other people's files are left to the merge.
    if (inputs->count != 1 || path_ends_with(output, ".gz") || !file_can_replace(inputs->items->path, output))
        return MOVE_UNSUITABLE;
    struct output *index = index_writer_open(output, error);
    if (index != NULL && index_if_finished(inputs->items->path, index, counts) && index_writer_finish(index, error) &&
        system_file_rename(inputs->items->path, output))
        return output_commit(index, error) ? MOVE_DONE : MOVE_FAILED;
    output_discard(index);
    return MOVE_UNSUITABLE;
}
