// XXH3. It is compiled in, since the shim may depend on no library but libc.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct identity {
    uint8_t bytes[16];
};

enum {
    IDENTITY_TEXT_SIZE = 33
};

uint64_t hash_64(const void *bytes, size_t size);
struct identity hash_128(const void *bytes, size_t size);
// The same, for processors that have AVX2. Only hash.c calls these.
uint64_t hash_64_avx2(const void *bytes, size_t size);
struct identity hash_128_avx2(const void *bytes, size_t size);
// 32 upper-case hexadecimal digits.
void identity_format(const struct identity *identity, char text[IDENTITY_TEXT_SIZE]);

static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_64((uint64_t[]){first, second}, 2 * sizeof first);
}
