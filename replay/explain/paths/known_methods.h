// The few methods of the framework whose code does not tell what they cost: native allocators, and pools.
#pragma once

#include "replay/explain/explanation.h"

struct known_method {
    const char *class_start, *member_start;
    enum how_often how_often;
    const char *type; // that it allocates: "" when its arguments decide that, and NULL when it allocates nothing
    enum allocation_form form;
};

// NULL for any other.
const struct known_method *known_method(const char *name);
// The JIT does not see that all of the framework's throw helpers never return.
bool known_to_throw(const char *name);
