// The IL of the compiled method, in the manner of ildasm.
#pragma once

#include <stdio.h>

#include "shared/format/context.h"
#include "shared/support/buffer.h"

// Bytes that are no instruction are listed as bytes. False when the context's layout is unknown or it holds no IL.
bool il_print_context(FILE *stream, const struct context *context, uint64_t number, struct error *error);
