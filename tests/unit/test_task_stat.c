#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/base/task_stat.h"
#include "tests/unit/suite.h"

enum {
    INTERVAL = 12345
};

// A stopped process stands for one that gets no core.
START_TEST(only_a_task_that_sleeps_spends_the_clocks_time)
{
    prctl(PR_SET_NAME, "a) S 1 (b");
    pid_t child = fork();
    if (child == 0) {
        raise(SIGSTOP);
        pause();
        _exit(0);
    }
    ck_assert_int_eq(waitpid(child, NULL, WUNTRACED), child);
    struct task_stat before;
    struct task_stat now;
    ck_assert(task_stat_read("/proc", child, &before) && task_stat_read("/proc", child, &now));
    ck_assert_int_eq(now.parent, getpid());
    ck_assert_uint_lt(task_time_spent(&before, &now, INTERVAL), INTERVAL);

    kill(child, SIGCONT);
    while (task_stat_read("/proc", child, &now) && !now.is_asleep)
        usleep(1000);
    ck_assert_uint_eq(task_time_spent(&before, &now, INTERVAL), INTERVAL);

    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    ck_assert(!task_stat_read("/proc", child, &now));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("task_stat");
    TCase *tests = tcase_create("task_stat");
    tcase_add_test(tests, only_a_task_that_sleeps_spends_the_clocks_time);
    suite_add_tcase(suite, tests);
    return suite;
}
