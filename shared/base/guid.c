#include "shared/base/guid.h"

#include <stdio.h>

#include "shared/base/bytes.h"

bool guid_equal(const struct guid *left, const struct guid *right)
{
    return memcmp(left->bytes, right->bytes, sizeof left->bytes) == 0;
}

const char *guid_format(const struct guid *guid, char text[GUID_TEXT_SIZE])
{
    const uint8_t *b = guid->bytes;
    snprintf(text, GUID_TEXT_SIZE, "%08x-%02x%02x-%02x%02x-%02x%02x-%02x%02x%02x%02x%02x%02x", load_u32(b), b[5], b[4],
             b[7], b[6], b[8], b[9], b[10], b[11], b[12], b[13], b[14], b[15]);
    return text;
}
