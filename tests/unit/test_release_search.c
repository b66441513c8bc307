#include <stdio.h>

#include "bisect/release_search.h"
#include "tests/unit/suite.h"

enum {
    MAJORS = 3,
    PATCHES = 16,
    LOG_OF_PATCHES = 4,
    COUNT = MAJORS * PATCHES,
};

static char versions[COUNT][32];
static struct release releases[COUNT];
static enum release_outcome truth[COUNT];
static struct release_range range;
static int at_hand;

static void fail_between(int first, int end)
{
    at_hand = -1;
    for (int i = 0; i < COUNT; i++)
        truth[i] = i >= first && i < end ? RELEASE_FAILS : RELEASE_PASSES;
}

// Returns how many were tried.
static int search(int count)
{
    for (int i = 0; i < count; i++) {
        snprintf(versions[i], sizeof versions[i], "%d.0.%d", 8 + i / PATCHES, i % PATCHES);
        releases[i] = (struct release){.version = versions[i], .is_at_hand = i == at_hand};
    }
    range = (struct release_range){releases, releases + count};
    int tried = 0;
    for (struct release *next; (next = release_search_next(range)); tried++) {
        ck_assert_int_eq(next->outcome, RELEASE_UNTRIED);
        next->outcome = truth[next - releases];
    }
    return tried;
}

START_TEST(finds_any_fix_within_a_major_by_halving)
{
    fail_between(0, _i);
    ck_assert_int_le(search(PATCHES), 2 + LOG_OF_PATCHES);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_PASSES), &releases[_i]);
    ck_assert_ptr_null(release_turning_to(range, RELEASE_FAILS));
}
END_TEST

START_TEST(finds_any_regression_across_majors)
{
    fail_between(_i, COUNT);
    ck_assert_int_le(search(COUNT), 2 * MAJORS + LOG_OF_PATCHES);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_FAILS), &releases[_i]);
    ck_assert_ptr_null(release_turning_to(range, RELEASE_PASSES));
}
END_TEST

START_TEST(finds_a_fault_that_came_with_a_major_although_both_ends_pass)
{
    fail_between(PATCHES, _i);
    search(COUNT);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_FAILS), &releases[PATCHES]);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_PASSES), &releases[_i]);
}
END_TEST

START_TEST(finds_a_regression_that_only_an_older_major_got)
{
    fail_between(_i, PATCHES);
    search(COUNT);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_FAILS), &releases[_i]);
}
END_TEST

START_TEST(finds_a_short_lived_fault_from_the_release_at_hand)
{
    fail_between(_i, _i + 3);
    at_hand = _i + 1;
    ck_assert_int_le(search(PATCHES), 3 + 2 * LOG_OF_PATCHES);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_FAILS), &releases[_i]);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_PASSES), &releases[_i + 3]);
}
END_TEST

START_TEST(names_no_release_for_a_fix_that_two_majors_got)
{
    fail_between(0, PATCHES + 3);
    for (int i = _i; i < PATCHES; i++)
        truth[i] = RELEASE_PASSES;
    search(COUNT);
    ck_assert(release_failure_returns(range));
    ck_assert_ptr_null(release_turning_to(range, RELEASE_PASSES));
    ck_assert_ptr_null(release_turning_to(range, RELEASE_FAILS));
}
END_TEST

START_TEST(names_a_fix_unless_it_lies_beside_a_release_that_cannot_be_judged)
{
    enum {
        FIX = 9
    };
    fail_between(0, FIX);
    int odd = _i % PATCHES;
    truth[odd] = _i < PATCHES ? RELEASE_UNAVAILABLE : RELEASE_UNFIT;
    search(PATCHES);
    ck_assert_ptr_eq(release_turning_to(range, RELEASE_PASSES), odd == FIX || odd == FIX - 1 ? NULL : &releases[FIX]);
}
END_TEST

START_TEST(spends_little_on_majors_that_cannot_run_the_app)
{
    fail_between(0, COUNT);
    for (int i = 0; i < 2 * PATCHES; i++)
        truth[i] = RELEASE_UNFIT;
    ck_assert_int_eq(search(COUNT), MAJORS + 2);
}
END_TEST

static bool follows(char *before, char *after)
{
    return release_follows(&(struct release){.version = before}, &(struct release){.version = after});
}

START_TEST(sees_room_for_another_release_in_the_numbers)
{
    ck_assert(follows("9.0.9", "9.0.10") && follows("9.0.9", "10.0.0"));
    ck_assert(!follows("9.0.9", "9.0.11") && !follows("9.0.9", "10.0.10") && !follows("8.0.9", "10.0.0"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("release_search");
    TCase *cases = tcase_create("cases");
    tcase_add_loop_test(cases, finds_any_fix_within_a_major_by_halving, 1, PATCHES);
    tcase_add_loop_test(cases, finds_any_regression_across_majors, 1, COUNT);
    tcase_add_loop_test(cases, finds_a_fault_that_came_with_a_major_although_both_ends_pass, PATCHES + 1, COUNT);
    tcase_add_loop_test(cases, finds_a_regression_that_only_an_older_major_got, 1, PATCHES);
    tcase_add_loop_test(cases, finds_a_short_lived_fault_from_the_release_at_hand, 1, PATCHES - 3);
    tcase_add_loop_test(cases, names_no_release_for_a_fix_that_two_majors_got, 1, PATCHES);
    tcase_add_loop_test(cases, names_a_fix_unless_it_lies_beside_a_release_that_cannot_be_judged, 0, 2 * PATCHES);
    tcase_add_test(cases, spends_little_on_majors_that_cannot_run_the_app);
    tcase_add_test(cases, sees_room_for_another_release_in_the_numbers);
    suite_add_tcase(suite, cases);
    return suite;
}
