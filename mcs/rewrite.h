// What the verbs that write one collection share.
#pragma once

#include "mcs/verb.h"
#include "shared/collection/merge.h"

// The selection, -thin, -dedup and -loose, as the command line gives them.
struct merge_options rewrite_options(const struct request *request);
// Writes the output, then reports what was saved and what was lost.
bool rewrite_inputs(const struct inputs *inputs, const char *output, const struct merge_options *options,
                    struct error *error);
// The same, for the operands INPUT OUTPUT.
bool rewrite_operands(const struct request *request, const struct merge_options *options, struct error *error);
