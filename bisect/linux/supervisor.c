#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bisect/linux/reaper.h"
#include "bisect/trial.h"
#include "replay/pool/progress.h"
#include "shared/support/linux/signals.h"

enum {
    READ_SIZE = 64 << 10
};

// Each returns whether it read something.
static bool read_output(const struct supervised_command *command, int output)
{
    uint8_t bytes[READ_SIZE];
    ssize_t size = read(output, bytes, sizeof bytes);
    if (size > 0)
        command->take_output(command->state, (struct span){bytes, (size_t)size});
    return size > 0;
}

static bool read_log(const struct trial_setup *setup)
{
    char bytes[READ_SIZE];
    ssize_t size = setup->log ? read(setup->log_pipe, bytes, sizeof bytes) : 0;
    if (size > 0)
        buffer_append(setup->log, bytes, (size_t)size);
    return size > 0;
}

// Returns when the command is over or has to be stopped. Interrupts arrive only inside ppoll, so none is missed.
static void attend(struct supervised_command *command, const struct reaper *reaper, int output,
                   const sigset_t *usual_mask)
{
    struct pollfd watched[] = {
        {.fd = reaper->report, .events = POLLIN},
        {.fd = output, .events = POLLIN},
        {.fd = command->setup->log ? command->setup->log_pipe : -1, .events = POLLIN},
    };
    double deadline = seconds_now() + command->timeout;
    while (!interrupt_caught()) {
        double left = command->timeout > 0 ? deadline - seconds_now() : 1;
        if (left <= 0) {
            command->timed_out = true;
            return;
        }
        struct timespec wait = {.tv_sec = left >= 1, .tv_nsec = left >= 1 ? 0 : (long)(left * 1e9)};
        if (ppoll(watched, COUNT_OF(watched), &wait, usual_mask) <= 0)
            continue;
        if (watched[0].revents)
            return;
        read_output(command, output);
        read_log(command->setup);
        // ppoll delivers no signal while there is something to read, and a command may never stop printing.
        ppoll(NULL, 0, &(struct timespec){0}, usual_mask);
    }
}

static int open_input(void)
{
    struct stat status;
    int input = -1;
    if (fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode))
        input = open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC);
    if (input < 0)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    lseek(input, lseek(STDIN_FILENO, 0, SEEK_CUR), SEEK_SET);
    return input;
}

static bool run(struct supervised_command *command, const struct reaped_command *reaped, int output,
                struct error *error)
{
    sigset_t interrupts = signals_caught();
    sigset_t usual_mask;
    sigprocmask(SIG_BLOCK, &interrupts, &usual_mask);

    struct reaper reaper;
    int status = 0;
    bool ran = reaper_start(&reaper, reaped, error);
    if (ran) {
        attend(command, &reaper, output, &usual_mask);
        ran = reaper_finish(&reaper, &status) || error_errno(error, "cannot run %s", command->arguments[0]);
    }
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);

    while (!interrupt_caught() && (read_output(command, output) || read_log(command->setup)))
        continue;
    command->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    command->status = command->signal != 0 ? STATUS_SIGNAL_BASE + command->signal : WEXITSTATUS(status);
    return ran;
}

bool supervise(struct supervised_command *command, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(error, "cannot make a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    struct reaped_command reaped = {command->arguments, command->setup->environment, open_input(), ends[1]};
    bool ran = reaped.input >= 0 ? run(command, &reaped, ends[0], error) : error_errno(error, "cannot open /dev/null");
    if (reaped.input >= 0)
        close(reaped.input);
    close(ends[0]);
    close(ends[1]);
    return ran;
}
