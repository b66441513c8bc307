// The end of tpdiff, which `jitrr report` shares.
#pragma once

#include "report/cost/throughput.h"

// Prints the summary and writes the files, which throughput_files_open has opened. False after a message.
bool tpdiff_report(struct report_files *files, const json_t *result);
