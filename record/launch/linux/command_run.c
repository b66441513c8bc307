#include "record/launch/command_run.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/launch/linux/group_witness.h"
#include "shared/support/files.h"
#include "shared/support/linux/signals.h"

enum {
    LISTENER_DESCRIPTOR = 3
};

static void connect_to_listener(const struct listener *listener, int pipe_end)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (listener->drops_output)
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    dup2(pipe_end, LISTENER_DESCRIPTOR);
    fcntl(LISTENER_DESCRIPTOR, F_SETFD, 0);
}

// Returns the child, or -1 with errno set. posix_spawn would refuse a script that has no #! line.
// The witness starts after the child exists and before it runs, so a signal to the group is neither lost nor doubled.
static pid_t start(const struct command_run *run, char *const *arguments, const struct text_list *environment,
                   struct group_witness *witness, const struct listener *listener, int pipe_end)
{
    int failures[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, failures) != 0)
        return -1;
    sighandler_t inherited_action = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child == 0) {
        close(failures[0]);
        file_read_some(failures[1], &(char){0}, 1);
        signal(SIGCHLD, inherited_action);
        interrupts_release(&run->hold);
        if (run->output_to_stderr)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        if (listener != NULL)
            connect_to_listener(listener, pipe_end);
        if (run->folder == NULL || chdir(run->folder) == 0)
            execvpe(arguments[0], arguments, environment->items);
        _exit(write(failures[1], &errno, sizeof errno) < 0 ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
    }
    int failure = errno;
    close(failures[1]);
    if (witness != NULL)
        group_witness_start(witness);
    shutdown(failures[0], SHUT_WR);
    if (child > 0 && read(failures[0], &failure, sizeof failure) > 0) {
        waitpid(child, NULL, 0);
        child = -1;
    }
    close(failures[0]);
    errno = failure;
    return child;
}

static bool came_from_keyboard(const siginfo_t *info)
{
    return (info->si_signo == SIGINT || info->si_signo == SIGQUIT) && info->si_code == SI_KERNEL;
}

// A second one often means "do not clean up", so the command must not get one that has reached it already.
static void pass_on(const siginfo_t *info, pid_t child, struct group_witness *witness)
{
    bool reached_it = group_witness_got(witness, info->si_signo) && getpgid(child) == getpgrp();
    if (!reached_it && !came_from_keyboard(info) && info->si_pid != child)
        kill(child, info->si_signo);
}

static int wait_for(struct command_run *run, pid_t child, struct group_witness *witness)
{
    sigset_t awaited = signals_held();
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        if (sigwaitinfo(&awaited, &info) > 0 && info.si_signo != SIGCHLD) {
            pass_on(&info, child, witness);
            run->passed_on = signal_is_ignored(info.si_signo) ? run->passed_on : info.si_signo;
        }
    }
    return status;
}

static bool note_ending(struct command_run *run, int status)
{
    run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    run->exit_status = run->signal != 0 ? STATUS_SIGNAL_BASE + run->signal : WEXITSTATUS(status);
    return true;
}

bool command_run(struct command_run *run, char *const *arguments, const struct text_list *environment,
                 struct error *error)
{
    struct group_witness witness = {-1, -1};
    pid_t child = start(run, arguments, environment, &witness, NULL, -1);
    if (child < 0)
        run->exit_status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    bool ran = child >= 0 ? note_ending(run, wait_for(run, child, &witness))
                          : error_errno(error, "cannot run %s", arguments[0]);
    group_witness_end(&witness);
    return ran;
}

// False at the end.
static bool read_lines(int pipe_end, struct buffer *pending, const struct listener *listener)
{
    uint8_t bytes[1 << 16];
    ssize_t size = file_read_some(pipe_end, bytes, sizeof bytes);
    if (size > 0)
        listener_feed(listener, pending, (struct span){bytes, (size_t)size});
    return size > 0;
}

static int patience_ms(const struct listener *listener)
{
    return listener->timeout > 0 && listener->timeout < INT_MAX / 1000 ? (int)(listener->timeout * 1000) + 1 : -1;
}

static void listen_to(struct command_run *run, int pipe_end, const struct listener *listener)
{
    enum {
        GATHERING_MS = 5
    };
    sigset_t interrupts = signals_held();
    sigdelset(&interrupts, SIGCHLD);
    if (signal_is_ignored(SIGHUP)) // under nohup
        sigdelset(&interrupts, SIGHUP);
    struct pollfd watched[] = {{pipe_end, POLLIN, 0}, {signalfd(-1, &interrupts, SFD_CLOEXEC), POLLIN, 0}};
    AUTO_FREE_BY(buffer_free) struct buffer pending = {0};
    do {
        // Waking for each of thousands of lines would cost both processes a tenth of their time. With no events asked
        // for, the pipe ends this wait only by closing.
        watched[0].events = 0;
        poll(watched, COUNT_OF(watched), GATHERING_MS);
        watched[0].events = POLLIN;
        run->timed_out = TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), patience_ms(listener))) == 0;
    } while (!run->timed_out && watched[1].revents == 0 && read_lines(pipe_end, &pending, listener));
    int interrupt = sigtimedwait(&interrupts, NULL, &(struct timespec){0});
    if (interrupt > 0)
        run->interrupt = interrupt;
    close(watched[1].fd);
}

bool command_run_listening(struct command_run *run, char *const *arguments, struct text_list *environment,
                           const struct listener *listener, struct error *error)
{
    if (listener->path_variable != NULL)
        environment_set(environment, listener->path_variable, "/dev/fd/3");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(error, "cannot make a pipe");
    pid_t child = start(run, arguments, environment, NULL, listener, ends[1]);
    if (child < 0)
        error_errno(error, "cannot run %s", arguments[0]);
    close(ends[1]);
    int status = 0;
    if (child >= 0) {
        listen_to(run, ends[0], listener);
        if (run->timed_out || run->interrupt != 0)
            kill(child, SIGKILL);
        waitpid(child, &status, 0);
    }
    close(ends[0]);
    return child >= 0 && note_ending(run, status);
}
