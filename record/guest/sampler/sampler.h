// Counts where a process spends its CPU time, by body and by call. It also exports jitrr_sample_start and _stop.
#pragma once

#include <stdint.h>

#include "record/guest/log/recorder.h"
#include "shared/base/error.h"

struct sampler_settings {
    bool is_manual; // it waits for jitrr_sample_start
    uint64_t delay_milliseconds;
    // An address in the code of each.
    uintptr_t jit_code;
    uintptr_t runtime_code;
};

// Call it once, before the first compile. `path` is the side file to create: RUN.samples for RUN.mc.
// False when the sampler stands aside, with the reason to tell the user. It is off in a forked child of its own accord.
bool sampler_start(const struct sampler_settings *wanted, const char *path, uint64_t run_id, struct error *error);

// Call it after every compile that made code, filtered out or not, since its memory may have been another body's.
// Thread-safe, and does nothing unless the sampler was started.
void sampler_add_body(const struct compile_facts *facts);

// Ends sampling for good, for when recording stops. Not needed at exit: the side file is always up to date.
void sampler_stop(void);
// For the end of the process, which may come at any point of any thread.
void sampler_finish(void);
