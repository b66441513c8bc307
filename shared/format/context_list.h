// As a recorded process ends, it lists the contexts of RUN.mc in a file beside it. A process that dies leaves none.
#pragma once

#include "shared/base/hash.h"

#define CONTEXT_LIST_SUFFIX ".list"
// The one file of a recording's folder that belongs to no run.
#define CONTROL_FILE_NAME "jitrr.state"

// The file is a run of these, in the order of the contexts.
struct listed_context {
    uint64_t offset;
    uint64_t size;
    struct identity identity;
};
