// Globs for names. Only * and ? are special, since brackets are part of the names themselves.
#pragma once

#include <stdbool.h>

// The glob may leave off the result, the parameters, either instantiation and the class's arity. It may name the method
// without its class, and a class without its namespace or outer classes.
bool glob_matches_method(const char *glob, const char *name);
// Also takes what a compiler made of such a method, or of any of its overloads: see source_name.h.
bool glob_matches_method_or_body(const char *glob, const char *name);
// For "Class:Method" with no instantiations. When it is false, so are the above for the method's whole name.
bool glob_may_match_method(const char *glob, const char *short_name);
// Letter case is ignored, as the runtime ignores it, and the glob may end in ".dll".
bool glob_matches_assembly(const char *glob, const char *assembly);
