// What the diff calls the types and methods of the base.
#pragma once

#include "replay/compare/changes/signatures.h"
#include "shared/support/string_table.h"

// A zeroed one renames nothing. Names have the numbers that the compiler made up, and each value is the diff's name.
struct renames {
    struct string_table types;   // without their arguments
    struct string_table methods; // by their open signatures
};

// Appends the diff's name for a type or a method of the base, in any instantiation. `name` is spelled as in
// definitions.h. It is appended as it is when `renames` is NULL.
void renames_append(struct buffer *to, const struct renames *renames, const char *name);
// The first that is added for a name holds.
void renames_add_type(struct renames *renames, const char *base, const char *diff);
void renames_add_method(struct renames *renames, const char *base, const char *diff);
void renames_free(struct renames *renames);
