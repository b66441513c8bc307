// JIT options that make listings or name files. They are never recorded, and are ignored when a collection has them.
#pragma once

#include <stdbool.h>

bool jit_option_makes_output(const char *name);
