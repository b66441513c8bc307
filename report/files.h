// The reports of a finished result, and the files that they go in.
#pragma once

#include "replay/result/result.h"
#include "report/document.h"
#include "shared/collection/output.h"

// The caller sets the paths that it wants, and leaves the rest zero.
struct report_files {
    const char *folder;
    const char *json_path;
    const char *details_path;
    struct output *json;
    struct output *details;
};

bool report_files_take_stdout(const struct report_files *files);
// Before the long work, so that an unwritable place, or one of the inputs, is noticed at once.
bool report_files_open(struct report_files *files, const struct inputs *inputs, struct error *error);
bool report_files_write(struct report_files *files, const struct result *result, struct error *error);
// Drops whatever was not written.
void report_files_close(struct report_files *files);
// `folder` is where the other reports are, or NULL.
void report_print_summary(FILE *stream, const struct result *result, const char *folder);

// A failed write shows in the stream.
typedef bool report_writer(FILE *stream, const void *data, struct error *error);
// Takes the output, which may be NULL, and leaves NULL in its place.
bool report_fill(struct output **opened, report_writer *write, const void *data, struct error *error);
bool report_write_in(const char *folder, const char *name, report_writer *write, const void *data, struct error *error);

// The data of each is a result.
report_writer report_write_details, report_write_superpmi_diffs, report_write_json, report_write_sarif,
    report_write_diff_page, report_write_cost_page;

// The summaries. That of a comparison quotes from the listings in `folder`, unless it is for the terminal.
void summarize_diffs(struct document *document, const struct result *result, const char *folder);
void summarize_costs(struct document *document, const struct result *result, uint32_t row_limit);
void summarize_replay(struct document *document, const struct result *result);
// The misses, mismatches and failures, each by cause, with the commands that repeat them.
void summarize_problems(struct document *document, const struct result *result);

// Replaces the files base/CONTEXT.dasm and diff/CONTEXT.dasm of an earlier report, and touches no other.
bool listings_write(const struct result *result, const char *folder, struct error *error);
// Appends the hunks that `diff -u` finds between two written listings: none if they are equal or it cannot be run.
void listings_diff(const char *folder, uint64_t context, struct buffer *hunks);
