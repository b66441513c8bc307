// The kernel takes a third of the time for a byte in a large write. So under a launcher a busy process gathers its
// contexts first, in a mapped file beside RUN.mc, where they outlive whatever ends the process.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define PENDING_SUFFIX ".pending"

struct pending_contexts {
    _Atomic uint64_t offset; // in RUN.mc, where they belong
    _Atomic uint64_t size;
    uint8_t bytes[(256 << 10) - 2 * sizeof(uint64_t)];
};

// One half is filled while the other is written.
struct pending_file {
    struct pending_contexts halves[2];
};
