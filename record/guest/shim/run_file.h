// RUN.mc, and the files beside it. The caller lets one thread in at a time. All but the start are async-signal-safe.
#pragma once

#include "shared/base/system.h"

bool run_file_start(const char *directory, struct error *error);
// Names the file, which appears with its first bytes.
void run_file_restart(uint64_t run_id);
// Appends all of them or none. Returns an errno, or 0.
int run_file_append(struct span contexts);
void run_file_close(void);
// Makes the file of the run that has this suffix.
file_handle run_file_open_beside(const char *suffix, enum file_use use);
// The file of a compile that has not ended. It appears whole or not at all.
void run_file_replace_unfinished(uint32_t compile_number, struct span context);
void run_file_remove_unfinished(uint32_t compile_number);
