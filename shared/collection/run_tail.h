// The end of RUN.mc that a killed process left in RUN.pending.
#pragma once

#include "shared/base/error.h"
#include "shared/format/pending.h"
#include "shared/support/buffer.h"

// For a RUN.pending that is read without its RUN.mc.
#define RUN_IS_ABSENT UINT64_MAX

// Turns the bytes of RUN.pending into those that must follow the `written` bytes of RUN.mc. A process that still runs
// moves them from the one file to the other, so RUN.mc is measured after RUN.pending was read.
// False when some are lost, and the error gives the cause alone; the others are there all the same.
bool run_tail_extract(struct buffer *bytes, uint64_t written, struct error *error);
// For a RUN.mc that was replaced: its RUN.pending would be taken for the end of the new file.
void run_tail_remove(const char *run);
