// The GUID that names a version of the JIT-EE interface.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// In the byte order that getVersionIdentifier writes.
struct guid {
    uint8_t bytes[16];
};

enum {
    GUID_TEXT_SIZE = 37
};

bool guid_equal(const struct guid *left, const struct guid *right);
// Lower case, with hyphens. Returns `text`.
const char *guid_format(const struct guid *guid, char text[GUID_TEXT_SIZE]);
