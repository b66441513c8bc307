#pragma once

#include <limits.h>
#include <stdbool.h>

// The JIT that crossgen2 or ilc would have loaded for its target. False when that file is not there.
bool compiler_find_jit(char path[PATH_MAX]);
