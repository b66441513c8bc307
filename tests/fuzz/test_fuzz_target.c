// A short, seeded run of the fuzz target that needs no libFuzzer.
#include <stdlib.h>

#include "shared/support/memory.h"
#include "tests/fuzz/target.h"
#include "tests/unit/collections.h"

enum {
    ROUNDS = 3000
};

static void run_altered(struct span input, uint64_t *seed)
{
    uint8_t *bytes = memcpy(must_allocate(input.size, 1), input.bytes, input.size);
    for (uint32_t changes = 1 + next_random(seed) % 4; changes > 0; changes--) {
        size_t at = next_random(seed) % input.size;
        bytes[at] = (uint8_t)next_random(seed);
    }
    LLVMFuzzerTestOneInput(bytes, input.size);
    free(bytes);
}

START_TEST(altered_contexts_reach_the_printers_and_crash_nothing)
{
    struct span collection =
        load(_i ? SOURCE_DIR "/tests/data/hidden-changes-format-3.mch" : SOURCE_DIR "/tests/data/format-1.mch");
    uint64_t seed = 1;
    size_t number = 1;
    for (int round = 0; round < ROUNDS; round++, number++) {
        number = contexts_of(collection, 1, number - 1).size < collection.size ? number : 1;
        run_altered(contexts_of(collection, number, number), &seed);
    }
    ck_assert_uint_gt(fuzz_contexts_printed, ROUNDS / 10);
    ck_assert(_i == 0 || fuzz_contents_named > ROUNDS / 10);
}
END_TEST

START_TEST(altered_symbols_reach_their_lines_and_crash_nothing)
{
    struct span file = load(_i ? SOURCE_DIR "/tests/fuzz/seeds/Seed.dll" : SOURCE_DIR "/tests/fuzz/seeds/Seed.pdb");
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++)
        run_altered(file, &seed);
    ck_assert_uint_gt(fuzz_points_read, ROUNDS / 10);
}
END_TEST

START_TEST(altered_listings_reach_their_instructions_and_crash_nothing)
{
    struct span file =
        load(_i ? SOURCE_DIR "/tests/fuzz/seeds/switch-arm64.dasm" : SOURCE_DIR "/tests/fuzz/seeds/calls-x64.dasm");
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++)
        run_altered(file, &seed);
    ck_assert_uint_gt(fuzz_instructions_read, ROUNDS);
}
END_TEST

static const char *const results[] = {SOURCE_DIR "/tests/fuzz/seeds/replay.json",
                                      SOURCE_DIR "/tests/fuzz/seeds/asmdiffs.json"};

START_TEST(altered_results_reach_the_writers_and_crash_nothing)
{
    struct span file = load(results[_i]);
    uint64_t seed = 1, before = fuzz_results_read;
    for (int round = 0; round < ROUNDS; round++)
        run_altered(file, &seed);
    ck_assert_uint_gt(fuzz_results_read - before, ROUNDS / 100);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fuzz_target");
    TCase *tests = tcase_create("fuzz_target");
    tcase_add_loop_test(tests, altered_contexts_reach_the_printers_and_crash_nothing, 0, 2);
    tcase_add_loop_test(tests, altered_symbols_reach_their_lines_and_crash_nothing, 0, 2);
    tcase_add_loop_test(tests, altered_listings_reach_their_instructions_and_crash_nothing, 0, 2);
    tcase_add_loop_test(tests, altered_results_reach_the_writers_and_crash_nothing, 0, COUNT_OF(results));
    suite_add_tcase(suite, tests);
    return suite;
}
