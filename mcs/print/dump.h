// Everything in a context, as text.
#pragma once

#include <stdio.h>

#include "shared/format/context.h"
#include "shared/support/buffer.h"

// `simple` leaves the name out of the heading. False when the context's layout is unknown or does not fit it.
bool dump_context(FILE *stream, const struct context *context, uint64_t number, bool simple, struct error *error);
