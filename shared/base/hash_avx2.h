// The same hashes as hash.h, for processors that have AVX2. Only hash.c calls these.
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t hash_64_avx2(const void *bytes, size_t size);
void hash_128_avx2(const void *bytes, size_t size, uint64_t *low, uint64_t *high);
