#pragma once

#include "shared/support/buffer.h"

// What `diff -u` prints for two files, from its first "@@". Nothing when they cannot be compared.
void hunks_append(struct buffer *hunks, const char *base_path, const char *diff_path);
