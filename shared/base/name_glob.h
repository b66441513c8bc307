// Globs for names. Only * and ? are special, since brackets are part of the names themselves.
#pragma once

#include <stdbool.h>

// The glob may leave off the result, the parameters and either instantiation, or name the method without its class.
bool glob_matches_method(const char *glob, const char *name);
// Letter case is ignored, as the runtime ignores it, and the glob may end in ".dll".
bool glob_matches_assembly(const char *glob, const char *assembly);
