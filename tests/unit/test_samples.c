#include "shared/collection/samples.h"
#include "tests/unit/suite.h"

#define SECTION(...)                                                                                            \
    (struct span)                                                                                               \
    {                                                                                                           \
        (const uint8_t *)(struct stored_samples[]){__VA_ARGS__}, sizeof((struct stored_samples[]){__VA_ARGS__}) \
    }

static const struct sample_totals first_run = {.samples = 100, .precompiled = 20, .native = 30, .cpu_nanoseconds = 400};
static const struct sample_totals second_run = {.samples = 10, .precompiled = 2, .native = 3, .cpu_nanoseconds = 40};

static uint64_t combined_count(const struct buffer *combined)
{
    return samples_count((struct span){combined->bytes, combined->size});
}

START_TEST(combining_adds_other_compiles_and_never_one_twice)
{
    struct buffer combined = {0};
    samples_combine(&combined, SECTION({1, 7, 40, first_run}));
    samples_combine(&combined, SECTION({1, 8, 9, first_run}, {2, 7, 4, second_run}));
    ck_assert_uint_eq(combined_count(&combined), 53);
    samples_combine(&combined, SECTION({2, 7, 4, second_run}, {1, 7, 40, first_run}));
    ck_assert_uint_eq(combined_count(&combined), 53);
    buffer_free(&combined);
}
END_TEST

START_TEST(the_later_reading_of_a_live_run_holds)
{
    struct span early = SECTION({1, 7, 4, second_run});
    struct span late = SECTION({1, 7, 40, first_run});
    struct buffer combined = {0};
    struct sample_tally tally = {0};
    for (int turn = 0; turn < 2; turn++) {
        samples_combine(&combined, turn == _i ? early : late);
        sample_tally_add(&tally, turn == _i ? early : late);
    }
    ck_assert_uint_eq(combined_count(&combined), 40);
    ck_assert_uint_eq(tally.in_contexts, 40);
    ck_assert_mem_eq(&tally.totals, &first_run, sizeof first_run);
    buffer_free(&combined);
    sample_tally_free(&tally);
}
END_TEST

START_TEST(a_tally_counts_each_run_and_each_compile_once)
{
    struct sample_tally tally = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t run = 0; run < 1000; run++)
            ck_assert_uint_eq(sample_tally_add(&tally, SECTION({run, 1, 3, second_run}, {run, 2, 2, second_run})),
                              pass == 0 ? 5 : 0);
    ck_assert_uint_eq(tally.runs, 1000);
    ck_assert_uint_eq(tally.in_contexts, 5000);
    ck_assert_uint_eq(tally.totals.samples, 10000);
    ck_assert_uint_eq(tally.totals.precompiled, 2000);
    ck_assert_uint_eq(tally.totals.native, 3000);
    ck_assert_uint_eq(tally.totals.cpu_nanoseconds, 40000);
    sample_tally_free(&tally);
}
END_TEST

START_TEST(counts_do_not_wrap_and_a_cut_entry_is_left_out)
{
    struct span section = SECTION({1, 1, UINT64_MAX - 1, first_run}, {1, 2, 5, first_run});
    ck_assert_uint_eq(samples_count(section), UINT64_MAX);
    section.size--;
    ck_assert_uint_eq(samples_count(section), UINT64_MAX - 1);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("samples");
    tcase_add_test(tests, combining_adds_other_compiles_and_never_one_twice);
    tcase_add_loop_test(tests, the_later_reading_of_a_live_run_holds, 0, 2);
    tcase_add_test(tests, a_tally_counts_each_run_and_each_compile_once);
    tcase_add_test(tests, counts_do_not_wrap_and_a_cut_entry_is_left_out);
    Suite *suite = suite_create("samples");
    suite_add_tcase(suite, tests);
    return suite;
}
