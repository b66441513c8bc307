// Ruby's ZJIT, which has an allow list and a log of its own.
#pragma once

#include "bisect/target.h"

// `directory` is for scratch files. NULL on failure.
struct target *zjit_target(const char *directory, struct error *error);
