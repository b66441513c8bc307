#include "shared/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#ifdef __x86_64__
// Shorter inputs are hashed without vectors.
#define WANTS_AVX2(size) ((size) > XXH3_MIDSIZE_MAX && __builtin_cpu_supports("avx2"))
#endif

uint64_t hash_64(const void *bytes, size_t size)
{
#ifdef WANTS_AVX2
    if (WANTS_AVX2(size))
        return hash_64_avx2(bytes, size);
#endif
    return XXH3_64bits(bytes, size);
}

struct identity hash_128(const void *bytes, size_t size)
{
#ifdef WANTS_AVX2
    if (WANTS_AVX2(size))
        return hash_128_avx2(bytes, size);
#endif
    struct identity identity;
    XXH128_canonicalFromHash((XXH128_canonical_t *)&identity, XXH3_128bits(bytes, size));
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
