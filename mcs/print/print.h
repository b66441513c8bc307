// Contexts as text.
#pragma once

#include <stdio.h>

#include "mcs/packets.h"

// `simple` leaves the name out of the heading. False when the context's layout is unknown or does not fit it.
bool dump_context(FILE *stream, const struct context *context, uint64_t number, bool simple, struct error *error);
// Bytes that are no instruction are listed as bytes. False when the context's layout is unknown or it holds no IL.
bool il_print_context(FILE *stream, const struct context *context, uint64_t number, struct error *error);
// Leaves out the maps and the later answers, which need a layout.
void notes_print(FILE *stream, const struct notes *notes);
// Such as "succeeded" or "the JIT crashed".
const char *notes_outcome(const struct notes *notes);
