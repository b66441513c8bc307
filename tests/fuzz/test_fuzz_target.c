// A short, seeded run of the fuzz target that needs no libFuzzer.
#include <stdlib.h>

#include "shared/support/memory.h"
#include "tests/fuzz/target.h"
#include "tests/unit/collections.h"

enum {
    ROUNDS = 3000
};

START_TEST(altered_contexts_reach_the_printers_and_crash_nothing)
{
    struct span collection = load(SOURCE_DIR "/tests/data/format-1.mch");
    uint64_t seed = 1;
    size_t number = 1;
    for (int round = 0; round < ROUNDS; round++, number++) {
        number = contexts_of(collection, 1, number - 1).size < collection.size ? number : 1;
        struct span context = contexts_of(collection, number, number);
        uint8_t *bytes = memcpy(must_allocate(context.size, 1), context.bytes, context.size);
        for (uint32_t changes = 1 + next_random(&seed) % 4; changes > 0; changes--) {
            size_t at = next_random(&seed) % context.size;
            bytes[at] = (uint8_t)next_random(&seed);
        }
        LLVMFuzzerTestOneInput(bytes, context.size);
        free(bytes);
    }
    ck_assert_uint_gt(fuzz_contexts_printed, ROUNDS / 10);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fuzz_target");
    TCase *tests = tcase_create("fuzz_target");
    tcase_add_test(tests, altered_contexts_reach_the_printers_and_crash_nothing);
    suite_add_tcase(suite, tests);
    return suite;
}
