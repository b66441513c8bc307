// The reports that asmdiffs and report have in common.
#pragma once

#include <argp.h>

#include "report/report.h"

// -o, --json and --details. Its input is a zeroed `struct report_files`.
extern const struct argp report_files_parser;

// Writes the opened files, the warnings and the summary. False, after a message, when a file could not be written.
bool cli_report(struct report_files *files, const struct diff_result *result);
