// Puts a request that has run into words.
#pragma once

#include "replay/compare/run.h"

#define ALIGN_LOOPS_OPTION "JitAlignLoops"

// Fills in the JITs, their options and the warnings. Unless `setup->align_loops`, the first option of each side must be
// the one that turns alignment off, which the user did not type and the reports do not list.
void diff_describe(struct diff_setup *setup, const struct diff_request *request);
