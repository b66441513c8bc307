#include "shared/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_64(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

struct identity hash_128(const void *bytes, size_t size)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes, size));
    struct identity identity;
    memcpy(identity.bytes, canonical.digest, sizeof identity.bytes);
    return identity;
}

void identity_format(const struct identity *identity, char text[IDENTITY_TEXT_SIZE])
{
    static const char digits[] = "0123456789ABCDEF";
    for (size_t i = 0; i < sizeof identity->bytes; i++) {
        text[2 * i] = digits[identity->bytes[i] >> 4];
        text[2 * i + 1] = digits[identity->bytes[i] & 15];
    }
    text[IDENTITY_TEXT_SIZE - 1] = '\0';
}
