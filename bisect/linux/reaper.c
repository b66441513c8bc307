#include "bisect/linux/reaper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/base/task_stat.h"

struct report {
    int start_failure; // an errno, or 0
    int status;
};

// Whether there was one that it could kill.
static bool kill_children(void)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    bool killed = false;
    for (const struct dirent *entry = readdir(processes); entry; entry = readdir(processes)) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        struct task_stat stat;
        if (process > 0 && task_stat_read("/proc", process, &stat) && stat.parent == getpid() &&
            kill(process, SIGKILL) == 0) {
            TEMP_FAILURE_RETRY(waitpid(process, NULL, 0));
            killed = true;
        }
    }
    closedir(processes);
    return killed;
}

// The reaper has no use for its own streams, and ends soon after.
static int spawn(const struct reaped_command *command, pid_t *process)
{
    dup2(command->input, STDIN_FILENO);
    dup2(command->output, STDOUT_FILENO);
    dup2(command->output, STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    // With a group of its own, a script's `kill 0` does not reach the reaper.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    return posix_spawnp(process, command->arguments[0], NULL, &attributes, command->arguments, command->environment);
}

// Returns when the command has ended, which is left unreaped so that its group's id stays its own, or on SIGTERM.
static void wait_for_end(pid_t command, const sigset_t *signals)
{
    while (TEMP_FAILURE_RETRY(sigwaitinfo(signals, NULL)) == SIGCHLD) {
        for (;;) {
            siginfo_t child = {0};
            if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == command)
                return;
            if (child.si_pid == 0)
                break;
            waitpid(child.si_pid, NULL, 0);
        }
    }
}

static struct report reap(const struct reaped_command *command, pid_t caller)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    // Out of the terminal's reach, Ctrl-C cannot pass for a failure of the command.
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    pid_t process = 0;
    struct report report = {.start_failure = getppid() == caller ? spawn(command, &process) : ESRCH};
    if (report.start_failure != 0)
        return report;
    wait_for_end(process, &signals);
    kill(-process, SIGKILL);
    kill(process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process, &report.status, 0));
    // Those that left the group become this process's children as their parents die.
    while (waitpid(-1, NULL, WNOHANG) > 0 || kill_children())
        continue;
    return report;
}

bool reaper_start(struct reaper *reaper, const struct reaped_command *command, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(error, "cannot make a pipe");
    pid_t caller = getpid();
    pid_t process = fork();
    if (process == 0) {
        struct report report = reap(command, caller);
        _exit(write(ends[1], &report, sizeof report) != sizeof report);
    }
    if (process < 0) {
        error_errno(error, "cannot start a process");
        close(ends[0]);
    }
    close(ends[1]);
    *reaper = (struct reaper){process, ends[0]};
    return process > 0;
}

bool reaper_finish(struct reaper *reaper, int *status)
{
    kill(reaper->process, SIGTERM);
    struct report report;
    if (TEMP_FAILURE_RETRY(read(reaper->report, &report, sizeof report)) != sizeof report)
        report = (struct report){.start_failure = ECHILD};
    close(reaper->report);
    TEMP_FAILURE_RETRY(waitpid(reaper->process, NULL, 0));
    *status = report.status;
    errno = report.start_failure;
    return report.start_failure == 0;
}
