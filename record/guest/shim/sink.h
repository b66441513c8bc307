// The file that this process appends its contexts to. Whatever goes wrong stops the recording, never the program.
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/error.h"
#include "shared/base/hash.h"

// The file is named after the run, and appears with its first context. A `max_size` of 0 sets no limit.
bool sink_start(const char *directory, uint64_t run_id, uint64_t max_size, bool is_attended, struct error *error);
// For a forked child, whose parent goes on with the old file.
void sink_restart(uint64_t run_id);
bool sink_is_open(void);
// Writes all of the context or none. Safe on many threads, and in the signal handler of one that was in the JIT.
// Unless it `keeps_repeats`, a context whose identity was written before is only counted.
bool sink_append(struct span context, const struct identity *identity, bool keeps_repeats);
// Keeps the context of a compile that is still running, in place of the last one. No bytes take it back.
void sink_set_unfinished(uint32_t compile_number, struct span context);
// For the process's end: writes what is pending, and the list that spares the launcher reading the contexts.
void sink_finish(void);
