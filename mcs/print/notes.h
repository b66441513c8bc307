// The notes of a context, a field to a line.
#pragma once

#include <stdio.h>

#include "shared/format/notes.h"

// Leaves out the maps and the later answers, which need a layout.
void notes_print(FILE *stream, const struct notes *notes);
// Such as "succeeded" or "the JIT crashed".
const char *notes_outcome(const struct notes *notes);
