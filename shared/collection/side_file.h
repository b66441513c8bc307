// The samples that a process left beside its file of contexts.
#pragma once

#include "shared/collection/samples.h"

// A zeroed one has no samples.
struct side_file {
    struct side_file_header header;
    LIST(struct side_file_place) places; // in order
};

// Reads the side file that lies beside the RUN.mc at `contexts_path`. It is no error if there is none.
bool side_file_load(struct side_file *file, const char *contexts_path, struct error *error);
// If the file has samples for `context`, appends to `copy` the context with them and returns true. Thread-safe.
bool side_file_fold(const struct side_file *file, const struct context *context, struct buffer *copy);
void side_file_free(struct side_file *file);
