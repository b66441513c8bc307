// The identities of format 1 leave out whom the method calls, and numbers that look like addresses.
#pragma once

#include "shared/format/context.h"

// A hash of what the context's identity leaves out; 0 when that is nothing.
uint64_t identity_omissions(const struct context *context);
