// The end of every command that has a result.
#pragma once

#include <argp.h>

#include "replay/pool/pool.h"
#include "report/files.h"

// -o, --json and --details. Its input is a zeroed `struct report_files`.
extern const struct argp report_files_parser;

// Writes the opened files, the warnings and the summary. False, after a message, when a file could not be written.
bool cli_report(struct report_files *files, const struct result *result);
// That and the result's exit status, if the run finished. Otherwise the alerts and the error.
int cli_conclude(enum pool_ending ending, const struct error *error, struct report_files *files,
                 const struct result *result);
