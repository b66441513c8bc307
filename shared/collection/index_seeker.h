// Finds contexts through the index beside an input. Each answer is first checked against the input itself, so a copy
// of both files is as good as the originals. An index that fails a check is named in a warning and not used again.
#pragma once

#include "shared/collection/index.h"

enum {
    SHORTEST_PLAIN_JUMP = 64 << 10 // below which reading on is quicker
};

// Where a context starts. The end of the input is the place after its last context.
struct place {
    uint64_t number; // within the input, from 1
    uint64_t offset;
};

struct index_seeker;

// NULL when there is no index that can be used.
struct index_seeker *index_seeker_open(const struct input *input, warning_handler *warn);
// Moves `place` on to the first place whose number and offset are both at least those of `goal`, or else to the end.
// False when that is so near that reading on is quicker, or when the index cannot say.
bool index_seeker_advance(struct index_seeker *seeker, struct place *place, struct place goal);
// Closing NULL does nothing.
void index_seeker_close(struct index_seeker *seeker);
