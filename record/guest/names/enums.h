// Tells enums from structs across assemblies, without the runtime: the JIT spells an enum as its underlying type.
#pragma once

#include "record/guest/names/modules.h"

// Notes the enums of a loaded module, which then count for its assembly's name. Both functions are thread-safe.
void enums_learn(const struct module *module);

// The underlying type of `type`, a TypeDef or TypeRef of `module`. An assembly that was never learnt is read from its
// file. ELEMENT_NONE for any other type, and when there is no such file.
enum element_type enums_underlying_type(const struct module *module, struct token type);
