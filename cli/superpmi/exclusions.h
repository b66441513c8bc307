// The .exc file beside a collection: the identities of contexts that are not to be compiled, one on each line.
#pragma once

#include "shared/format/context.h"

#include "shared/support/buffer.h"

// A zeroed one excludes nothing.
struct exclusions {
    struct buffer identities; // sorted texts of IDENTITY_TEXT_SIZE
};

// Reads X.mch.exc or else X.exc. It is no error if there is neither.
bool exclusions_load(struct exclusions *exclusions, const char *collection, struct error *error);
bool exclusions_contain(const struct exclusions *exclusions, const char identity[IDENTITY_TEXT_SIZE]);
