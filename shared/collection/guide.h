// Finds contexts through the index beside an input. Each answer is first checked against the input itself, so a copy
// of both files is as good as the originals. An index that fails a check is named in a warning and not used again.
#pragma once

#include "shared/collection/index.h"

// Where a context starts. The end of the input is the place after its last context.
struct place {
    uint64_t number; // within the input, from 1
    uint64_t offset;
};

struct guide;

// NULL when there is no index that can be used.
struct guide *guide_open(const struct input *input, warning_handler *warn);
// Moves `place` on to the first place whose number and offset are both at least those of `goal`, or else to the end.
// False when that is so near that reading on is quicker, or when the index cannot say.
bool guide_advance(struct guide *guide, struct place *place, struct place goal);
// Closing NULL does nothing.
void guide_close(struct guide *guide);
