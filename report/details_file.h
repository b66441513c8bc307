// The file of -details. Its columns depend on the metrics of every context, so the rows wait until the end.
#pragma once

#include "replay/compare/result.h"
#include "replay/run/replayer.h"
#include "shared/collection/output.h"

// The metric that fills the columns of instructions.
#define METRIC_INSTRUCTIONS "Instructions"

enum details_form {
    DETAILS_OF_REPLAY,
    DETAILS_OF_DIFFS,
    DETAILS_OF_SUPERPMI_DIFFS, // superpmi.py needs a result and a PerfScore in every row
};

// A zeroed one takes rows and writes nothing.
struct details_file {
    struct output *output;
    enum details_form form;
    struct diff_result rows;
};

// `path` may be NULL.
bool details_file_open(struct details_file *file, const char *path, enum details_form form, struct error *error);
bool details_file_add(struct details_file *file, const struct comparison *comparison, struct error *error);
bool details_file_commit(struct details_file *file, struct error *error);
// Drops the file unless it was committed.
void details_file_close(struct details_file *file);
