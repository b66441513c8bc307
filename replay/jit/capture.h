// Catches what JITs print. A JIT keeps the first file that it opens, so a process must not fork once it has compiled.
#pragma once

#include "shared/support/buffer.h"

// The value for JitStdOutFile. NULL if no file can be made.
const char *capture_path(void);
// Appends what was printed since the last call. It makes no system call when that is nothing.
void capture_take(struct buffer *printed);
