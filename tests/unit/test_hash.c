#include "shared/base/hash.h"
#include "tests/unit/collections.h"

#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_SCALAR
#include <xxhash.h>

// Hashes are stored, so they must not depend on the processor.
START_TEST(hashes_equal_those_of_the_scalar_code)
{
    struct span bytes = made_collection(1, 5000);
    for (size_t size = 0; size < 4200; size++) {
        const uint8_t *start = bytes.bytes + size % 32;
        XXH128_canonical_t expected;
        XXH128_canonicalFromHash(&expected, XXH3_128bits(start, size));
        struct identity identity = hash_128(start, size);
        ck_assert_mem_eq(identity.bytes, expected.digest, sizeof identity.bytes);
        ck_assert_uint_eq(hash_64(start, size), XXH3_64bits(start, size));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hash");
    TCase *tests = tcase_create("hash");
    tcase_add_test(tests, hashes_equal_those_of_the_scalar_code);
    suite_add_tcase(suite, tests);
    return suite;
}
