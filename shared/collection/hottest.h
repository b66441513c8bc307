// Puts sampled contexts in order, hottest first. They wait in a temporary file, so one pass over a pipe is enough.
#pragma once

#include "shared/collection/reader.h"

// A zeroed one is empty.
struct hottest {
    LIST_OF(struct candidate);
    size_t taken;
    int store; // open when there are candidates
    uint64_t stored;
    struct buffer context;
};

// A context that no sample fell in is left out.
bool hottest_add(struct hottest *hottest, const struct entry *entry, struct error *error);
// Only after the last addition. Ties go by number.
enum read_result hottest_next(struct hottest *hottest, struct entry *entry, struct error *error);
void hottest_free(struct hottest *hottest);
