// The reports of tpdiff. All are made from its JSON, so a single run and joined shards cannot disagree.
#pragma once

#include "report/replay/replay_totals.h"
#include "report/report.h"

// {setup: [[label, text]], sentences: [text], tables: [{title, headings: [text], rows: [[text]]}]}, with at most
// `row_limit` methods or phases in a table. The last cell of a row is a name, and the rest are numbers.
json_t *throughput_summarize(const json_t *result, size_t row_limit);
void throughput_print(FILE *stream, const json_t *result);
// Before the long work, so that an unwritable place is noticed at once.
bool throughput_files_open(struct report_files *files, struct error *error);
// All but the JSON.
bool throughput_files_write(struct report_files *files, const json_t *result, struct error *error);
