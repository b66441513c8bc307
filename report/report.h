// The reports of a finished comparison.
#pragma once

#include "replay/compare/result.h"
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
// Before the long work, so that an unwritable place is noticed at once.
bool report_files_open(struct report_files *files, struct error *error);
bool report_files_write(struct report_files *files, const struct diff_result *result, struct error *error);
// Drops whatever was not written.
void report_files_close(struct report_files *files);

// `folder` is where the other reports are, or NULL.
void report_print_summary(FILE *stream, const struct diff_result *result, const char *folder);

// The writers behind report_files_write. A failed write shows in the stream.
bool report_write_details(FILE *stream, const struct diff_result *result, struct error *error);
// The base side alone, in the columns of a plain replay.
bool report_write_replay_details(FILE *stream, const struct diff_result *result, struct error *error);
bool report_write_page(FILE *stream, const struct diff_result *result, struct error *error);
bool report_write_sarif(FILE *stream, const struct diff_result *result, struct error *error);
// It quotes from the listings, which must be in `folder`.
void report_write_markdown(FILE *stream, const struct diff_result *result, const char *folder);

// Replaces the files base/CONTEXT.dasm and diff/CONTEXT.dasm of an earlier report, and touches no other.
bool listings_write(const struct diff_result *result, const char *folder, struct error *error);
// Appends the hunks that `diff -u` finds between two written listings: none if they are equal or it cannot be run.
void listings_diff(const char *folder, uint64_t context, struct buffer *hunks);
