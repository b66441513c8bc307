// Counts where a process spends its CPU time, by compiled body. It also exports jitrr_sample_start and _stop.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "record/control/control.h"
#include "shared/base/error.h"

// Call it once, before the first compile. `path` is the side file to create: RUN.samples for RUN.mc (shared/samples.h).
// False when the sampler stands aside, with the reason to tell the user. It is off in a forked child of its own accord.
bool sampler_start(enum sampler_mode mode, const char *path, uint64_t run_id, struct error *error);

// Call it after every compile that made code, filtered out or not, since its memory may have been another body's.
// `recorded` says whether a context is written for it. Thread-safe, and does nothing unless the sampler was started.
void sampler_add_body(uint32_t compile_number, uint64_t address, uint32_t size, bool recorded);

// Ends sampling for good, for when recording stops. Not needed at exit: the side file is always up to date.
void sampler_stop(void);
