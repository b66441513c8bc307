// A recording of one process is usually a finished collection already, and moving it spares reading and writing it.
#pragma once

#include "shared/collection/merge.h"

enum move_result {
    MOVE_DONE,
    MOVE_UNSUITABLE, // nothing has changed: merge instead
    MOVE_FAILED,     // the collection is in place, but its index is not
};

// Moves the only input to `output` and indexes it, if that gives what a merge with dedup would.
enum move_result lone_file_move(const struct inputs *inputs, const char *output, struct merge_counts *counts,
                                struct error *error);
