// What only some systems have among their files: links, owners and modes.
#pragma once

#include "shared/base/error.h"

// Whether `input` can be moved over `output` with no difference to writing that anew. It may get the other's rights.
bool file_can_replace(const char *input, const char *output);
// Whether it is a link that should be copied as one.
bool file_is_link(const char *path);
bool file_copy_link(const char *from, const char *to, struct error *error);
