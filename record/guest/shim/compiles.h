// What happens around each compile: the filter, the allow list, the counts, the sampler and the sink.
#pragma once

#include "record/guest/log/recorder.h"
#include "record/guest/shim/real_jit.h"

// Takes its settings from the environment. `good_jit` may be NULL. Returns NULL on failure.
const struct recorder_setup *compiles_start(const struct real_jit *jit, const struct real_jit *good_jit,
                                            struct error *error);
