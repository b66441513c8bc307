// The file of -details. Its columns depend on the metrics of every context, so the rows wait until the end.
#pragma once

#include "replay/compare/result.h"
#include "shared/collection/output.h"

// A zeroed one takes rows and writes nothing.
struct details_file {
    struct output *output;
    bool has_two_sides;
    struct diff_result rows;
};

// `path` may be NULL.
bool details_file_open(struct details_file *file, const char *path, bool has_two_sides, struct error *error);
bool details_file_add(struct details_file *file, const struct comparison *comparison, struct error *error);
bool details_file_commit(struct details_file *file, struct error *error);
// Drops the file unless it was committed.
void details_file_close(struct details_file *file);
