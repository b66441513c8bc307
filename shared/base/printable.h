// Which characters may be shown as they are. Every output writes each byte of any other as \xNN.
#pragma once

#include <stddef.h>

// The bytes of the UTF-8 character at the start; 0 for an invalid one, a control, or one that reorders text.
size_t printable_length(const char *characters, size_t available);
