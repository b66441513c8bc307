#pragma once

#include "shared/support/buffer.h"

// Appends the name as safe text, without the numbers that a compiler made up, as in <Sum>b__6_0 and
// <>c__DisplayClass4_0.
void stable_name_append(struct buffer *to, const char *name, size_t length);
