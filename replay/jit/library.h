// Loads a shared library even if it is loaded already.
#pragma once

#include "shared/base/error.h"

// A handle for dlsym. A second instance is a copy with the same file name; where none can be run, it is the first.
void *library_load_instance(const char *real_path, struct error *error);
