// Puts sampled contexts in order, hottest first. They wait in a temporary file, so one pass over a pipe is enough.
#pragma once

#include "shared/collection/destination.h"
#include "shared/collection/reader.h"

// A zeroed one is empty.
struct ranking {
    struct buffer candidates;
    size_t taken;
    struct destination store; // open when there are candidates
    struct buffer context;
};

// A context that no sample fell in is left out.
bool ranking_add(struct ranking *ranking, const struct entry *entry, struct error *error);
size_t ranking_count(const struct ranking *ranking);
// Only after the last addition. Ties go by number.
enum read_result ranking_next(struct ranking *ranking, struct entry *entry, struct error *error);
void ranking_free(struct ranking *ranking);
