// Ruby's ZJIT, which has an allow list and a log of its own.
#ifndef JITRR_RECORD_BISECT_ZJIT_H
#define JITRR_RECORD_BISECT_ZJIT_H

#include "bisect/target.h"

// `directory` is for scratch files. NULL on failure.
struct target *zjit_target(const char *directory, struct error *error);

#endif
