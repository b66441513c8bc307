// Keeps the framework's own callees out of a recording. See VARIABLE_FRAMEWORK.
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"

// False with no folder, which may be NULL.
bool framework_start(const char *folder);
bool framework_knows(uint64_t key);
bool framework_append(struct span context);
