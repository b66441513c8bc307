// The inquiry against a make-believe runtime, for the courses that a real one cannot be made to take every time.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bisect/bisection.h"
#include "shared/support/memory.h"
#include "tests/unit/suite.h"

enum {
    METHOD_COUNT = 64,
    CULPRIT = 20,
    LATE = METHOD_COUNT - 1, // the first run does not log it
};

struct run {
    size_t number;
    bool allowed[METHOD_COUNT];
    bool everything;
    size_t fallbacks;
};

static bool (*fails)(const struct run *run);
static size_t runs;
static size_t absent_from_run;
static char directory[] = "/tmp/jitrr-test-XXXXXX";
static struct bisection bisection;

static void read_list(const char *path, struct run *run)
{
    FILE *list = fopen(path, "r");
    ck_assert_ptr_nonnull(list);
    for (char line[16]; fgets(line, sizeof line, list);)
        run->allowed[strtoul(line, NULL, 10) % METHOD_COUNT] = true;
    fclose(list);
}

static bool pretend(struct target *target, const struct run_plan *plan, struct string_table *methods,
                    struct trial *trial, struct observation *seen, struct error *error)
{
    (void)target;
    (void)error;
    struct run run = {.number = ++runs, .everything = !plan->allow_list};
    memset(run.allowed, run.everything, sizeof run.allowed);
    if (plan->allow_list)
        read_list(plan->allow_list, &run);
    while (plan->settings[run.fallbacks].name)
        run.fallbacks++;
    for (unsigned i = 0; i < (run.number == 1 ? LATE : METHOD_COUNT); i++) {
        char name[16];
        snprintf(name, sizeof name, "%u", i);
        methods_add(methods, name)->suspect |= run.allowed[i];
        seen->suspects += run.allowed[i];
    }
    seen->obeyed = run.number != absent_from_run;
    trial->outcome = fails(&run) ? TRIAL_FAILED : TRIAL_PASSED;
    return true;
}

static void ignore_run(const struct trials *trials, const struct request *request)
{
    (void)trials;
    (void)request;
}

static void ignore_fallback(const struct setting *setting, bool suspected)
{
    (void)setting;
    (void)suspected;
}

static enum verdict inquire(bool (*behaviour)(const struct run *), unsigned repeat)
{
    static const struct setting fallbacks[] = {{"PRECOMPILED", "0", "precompiled code"}, {0}};
    static struct target target = {.run = pretend, .fallbacks = fallbacks, .switches = fallbacks + 1};
    fails = behaviour;
    bisection = (struct bisection){
        .trials = {.target = &target, .repeat = repeat, .directory = directory, .after_run = ignore_run},
        .on_fallback = ignore_fallback,
    };
    bisection_run(&bisection);
    ck_assert_uint_eq(bisection.trials.runs, runs);
    return bisection.verdict;
}

static void assert_culprit(size_t culprit)
{
    ck_assert_uint_eq(bisection.smallest.count, 1);
    ck_assert_uint_eq(strtoul(bisection.trials.methods.rows[bisection.smallest.items[0]]->text, NULL, 10), culprit);
}

static void set_up(void)
{
    runs = 0;
    absent_from_run = 0;
    memset(strrchr(directory, '-') + 1, 'X', strlen("XXXXXX"));
    ck_assert_ptr_nonnull(mkdtemp(directory));
}

static void tear_down(void)
{
    char *list = must_format("%s/allowed.txt", directory);
    unlink(list);
    rmdir(directory);
    free(list);
    bisection_free(&bisection);
}

static bool late_culprit(const struct run *run)
{
    return run->allowed[LATE];
}

START_TEST(finds_a_culprit_that_the_first_run_did_not_log)
{
    ck_assert_int_eq(inquire(late_culprit, 1), VERDICT_FOUND);
    assert_culprit(LATE);
}
END_TEST

static bool every_third_run(const struct run *run)
{
    return run->allowed[CULPRIT] && run->number % 3 == 0;
}

START_TEST(repeats_serve_a_flaky_failure)
{
    ck_assert_int_eq(inquire(every_third_run, 3), VERDICT_FOUND);
    assert_culprit(CULPRIT);
    ck_assert(bisection.trials.flaky);
}
END_TEST

static size_t odd_run;

static bool passes_once(const struct run *run)
{
    return run->allowed[CULPRIT] && run->number != odd_run;
}

static bool fails_once(const struct run *run)
{
    return run->allowed[CULPRIT] || run->number == odd_run;
}

START_TEST(one_wrong_answer_never_names_a_wrong_culprit)
{
    odd_run = 3 + (size_t)_i / 2;
    if (inquire(_i % 2 ? passes_once : fails_once, 1) == VERDICT_FOUND) {
        assert_culprit(CULPRIT);
    } else {
        ck_assert_int_eq(bisection.verdict, VERDICT_CONTRADICTION);
        ck_assert(bisection.passed_run == odd_run || bisection.failed_run == odd_run);
    }
}
END_TEST

static bool only_at_first(const struct run *run)
{
    return run->number == 1;
}

START_TEST(a_failure_that_goes_away_is_a_contradiction)
{
    ck_assert_int_eq(inquire(only_at_first, 1), VERDICT_CONTRADICTION);
    ck_assert_uint_eq(bisection.failed_run, 1);
    ck_assert_uint_eq(bisection.passed_run, runs);
}
END_TEST

static bool either_of_two(const struct run *run)
{
    return run->allowed[CULPRIT] || run->allowed[2];
}

START_TEST(tells_when_the_other_methods_fail_too)
{
    ck_assert_int_eq(inquire(either_of_two, 1), VERDICT_FOUND);
    ck_assert_uint_eq(bisection.smallest.count, 1);
    ck_assert_int_eq(bisection.without_culprits, TRIAL_FAILED);
}
END_TEST

static bool only_precompiled(const struct run *run)
{
    return run->fallbacks == 0;
}

START_TEST(blames_no_method_for_a_fault_that_only_precompiled_code_has)
{
    ck_assert_int_eq(inquire(only_precompiled, 1), VERDICT_ONLY_PRECOMPILED);
}
END_TEST

START_TEST(a_run_that_never_read_the_list_is_no_pass)
{
    absent_from_run = 5;
    ck_assert_int_eq(inquire(late_culprit, 1), VERDICT_STOPPED);
    ck_assert(bisection.trials.broken);
    ck_assert_uint_eq(runs, absent_from_run);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("bisection");
    TCase *verdicts = tcase_create("verdicts");
    tcase_add_checked_fixture(verdicts, set_up, tear_down);
    tcase_add_test(verdicts, finds_a_culprit_that_the_first_run_did_not_log);
    tcase_add_test(verdicts, repeats_serve_a_flaky_failure);
    tcase_add_loop_test(verdicts, one_wrong_answer_never_names_a_wrong_culprit, 0, 24);
    tcase_add_test(verdicts, a_failure_that_goes_away_is_a_contradiction);
    tcase_add_test(verdicts, tells_when_the_other_methods_fail_too);
    tcase_add_test(verdicts, blames_no_method_for_a_fault_that_only_precompiled_code_has);
    tcase_add_test(verdicts, a_run_that_never_read_the_list_is_no_pass);
    suite_add_tcase(suite, verdicts);
    return suite;
}
