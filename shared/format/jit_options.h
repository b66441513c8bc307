// JIT options that make listings or name files. They are never recorded, and are ignored when a collection has them.
#ifndef JITRR_SHARED_JIT_OPTIONS_H
#define JITRR_SHARED_JIT_OPTIONS_H

#include <stdbool.h>

bool jit_option_makes_output(const char *name);

#endif
