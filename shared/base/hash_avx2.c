#include "shared/base/hash.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_AVX2
#include <xxhash.h>

uint64_t hash_64_avx2(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

struct identity hash_128_avx2(const void *bytes, size_t size)
{
    struct identity identity;
    XXH128_canonicalFromHash((XXH128_canonical_t *)&identity, XXH3_128bits(bytes, size));
    return identity;
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
