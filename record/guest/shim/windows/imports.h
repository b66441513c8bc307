// Changes which function a loaded library calls.
#pragma once

#include "shared/base/windows/win32.h"

// Returns the one that it called before, or NULL if it does not import that name.
void *import_replace(HMODULE module, const char *name, void *function);
