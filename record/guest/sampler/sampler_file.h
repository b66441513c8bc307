// The side file, mapped so that the signal handler counts straight into it and a killed process loses nothing.
#pragma once

#include "shared/format/samples.h"

struct mapped_samples {
    struct side_file_header header;
    uint64_t counts[];
};

// NULL on failure, and then no file is left.
struct mapped_samples *samples_file_create(const char *path, uint64_t run_id, struct error *error);
// Makes sure that the disk has room for a compile's count. One thread at a time.
bool samples_file_reserve(uint32_t compile_number);
