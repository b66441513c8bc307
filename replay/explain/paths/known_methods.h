// What is known of a method by its name, where its code does not tell: native allocators, pools and collections.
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
// Of an assembly, a type or a method.
bool is_framework_name(const char *name);

// In IL, a parser that looks at its input is just like a cache that looks for a key, or a buffer that looks for room.
enum purpose {
    PURPOSE_LOOKUP,
    PURPOSE_INSERTION,
    PURPOSE_CLEARING,
    PURPOSE_SLOT,    // it gives a reference into the collection that is its first argument
    PURPOSE_MEASURE, // of whether something is there, or large enough
    PURPOSE_SUCCESS, // it gives false for bad input, or for what must be waited for
    PURPOSE_GIVING_UP,
};

// Whether a method or a field, as Class:Member, has a word in its own name that is usual for that.
bool name_tells_of(const char *name, enum purpose purpose);
