// The reports of `jitrr check`.
#pragma once

#include "replay/result/notices.h"
#include "report/files.h"

// One line for each notice, as a compiler prints it, and then the verdict.
void notices_print(FILE *stream, const struct notices *notices);
bool notices_write(struct report_files *files, const struct notices *notices, struct error *error);
