#include "bisect/trial.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "replay/pool/progress.h"
#include "shared/base/bytes.h"

enum {
    READ_SIZE = 64 << 10,
    LONGEST_LINE = 1 << 20, // a longer one is matched in pieces
    KEPT_OUTPUT = 8 << 10,
    TIMEOUT_EXIT_CODE = 124,
    SIGNAL_EXIT_BASE = 128,
};

static const int interrupting_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupt;

struct run {
    const struct trial_rules *rules;
    const struct trial_setup *setup;
    struct trial *trial;
    struct buffer line;
    int output;
    bool timed_out;
};

static void note_interrupt(int number)
{
    interrupt = number;
}

void trial_catch_interrupts(void)
{
    for (size_t i = 0; i < COUNT_OF(interrupting_signals); i++) {
        struct sigaction before;
        sigaction(interrupting_signals[i], &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
                  &before);
        if (interrupting_signals[i] == SIGHUP && before.sa_handler == SIG_IGN) // under nohup
            sigaction(SIGHUP, &before, NULL);
    }
}

int trial_interrupt(void)
{
    return interrupt;
}

static void keep_line(struct buffer *output, const struct buffer *line)
{
    buffer_append(output, line->bytes, line->size);
    buffer_append(output, "\n", 1);
    if (output->size > (size_t)2 * KEPT_OUTPUT) {
        memmove(output->bytes, output->bytes + output->size - KEPT_OUTPUT, KEPT_OUTPUT);
        output->size = KEPT_OUTPUT;
    }
}

static void end_line(struct run *run)
{
    if (run->line.size > 0 && run->line.bytes[run->line.size - 1] == '\r')
        run->line.size--;
    const char *text = buffer_text(&run->line);
    if (!run->setup->is_noise || !run->setup->is_noise(run->setup->user, text)) {
        // A NUL in the output must not hide the rest of its line.
        for (size_t at = 0; run->rules->match && !run->trial->matched && at <= run->line.size;
             at += strlen(text + at) + 1)
            run->trial->matched = regexec(run->rules->match, text + at, 0, NULL, at > 0 ? REG_NOTBOL : 0) == 0;
        keep_line(&run->trial->output, &run->line);
    }
    run->line.size = 0;
}

// Each returns whether it read something.
static bool read_output(struct run *run)
{
    char bytes[READ_SIZE];
    ssize_t size = read(run->output, bytes, sizeof bytes);
    for (ssize_t at = 0; at < size;) {
        const char *end = memchr(bytes + at, '\n', (size_t)(size - at));
        ssize_t length = end ? end - (bytes + at) : size - at;
        buffer_append(&run->line, bytes + at, (size_t)length);
        if (end || run->line.size >= LONGEST_LINE)
            end_line(run);
        at += length + 1;
    }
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
static void attend(struct run *run, const struct supervisor *supervisor, const sigset_t *usual_mask)
{
    struct pollfd watched[] = {
        {.fd = supervisor->report, .events = POLLIN},
        {.fd = run->output, .events = POLLIN},
        {.fd = run->setup->log ? run->setup->log_pipe : -1, .events = POLLIN},
    };
    double deadline = seconds_now() + run->rules->timeout;
    while (!interrupt) {
        double left = run->rules->timeout > 0 ? deadline - seconds_now() : 1;
        if (left <= 0) {
            run->timed_out = true;
            return;
        }
        struct timespec wait = {.tv_sec = left >= 1, .tv_nsec = left >= 1 ? 0 : (long)(left * 1e9)};
        if (ppoll(watched, COUNT_OF(watched), &wait, usual_mask) <= 0)
            continue;
        if (watched[0].revents)
            return;
        read_output(run);
        read_log(run->setup);
        // ppoll delivers no signal while there is something to read, and a command may never stop printing.
        ppoll(NULL, 0, &(struct timespec){0}, usual_mask);
    }
}

static void judge(const struct run *run, int status)
{
    struct trial *trial = run->trial;
    const struct trial_rules *rules = run->rules;
    int code = WIFSIGNALED(status) ? SIGNAL_EXIT_BASE + WTERMSIG(status) : WEXITSTATUS(status);
    if (run->timed_out)
        snprintf(trial->ending, sizeof trial->ending, "timed out after %g s", rules->timeout);
    else if (WIFSIGNALED(status))
        snprintf(trial->ending, sizeof trial->ending, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        snprintf(trial->ending, sizeof trial->ending, "exit status %d", code);

    bool went_wrong = run->timed_out || code != 0;
    bool ended_so = rules->has_exit_code ? !run->timed_out && code == rules->exit_code : went_wrong;
    ended_so &= !rules->ending || strcmp(rules->ending, trial->ending) == 0;
    trial->was_killed = run->timed_out || code == TIMEOUT_EXIT_CODE || code == SIGNAL_EXIT_BASE + SIGKILL;
    if (interrupt)
        trial->outcome = TRIAL_INTERRUPTED;
    else if (ended_so && (!rules->match || trial->matched))
        trial->outcome = TRIAL_FAILED;
    else
        trial->outcome = went_wrong ? TRIAL_FAILED_OTHERWISE : TRIAL_PASSED;
}

// Every run must see the same input. A file can give that; a terminal or a pipe cannot.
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

static bool supervise(struct run *run, const struct supervised_command *command, struct error *error)
{
    sigset_t interrupts;
    sigset_t usual_mask;
    sigemptyset(&interrupts);
    for (size_t i = 0; i < COUNT_OF(interrupting_signals); i++)
        sigaddset(&interrupts, interrupting_signals[i]);
    sigprocmask(SIG_BLOCK, &interrupts, &usual_mask);

    struct supervisor supervisor;
    int status = 0;
    bool ran = supervisor_start(&supervisor, command, error);
    if (ran) {
        attend(run, &supervisor, &usual_mask);
        ran = supervisor_finish(&supervisor, &status) || error_errno(error, "cannot run %s", command->arguments[0]);
    }
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);

    while (!interrupt && (read_output(run) || read_log(run->setup)))
        continue;
    if (run->line.size > 0)
        end_line(run);
    judge(run, status);
    return ran;
}

bool trial_run(const struct trial_rules *rules, const struct trial_setup *setup, struct trial *trial,
               struct error *error)
{
    trial->matched = false;
    trial->output.size = 0;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(error, "cannot make a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);

    struct run run = {.rules = rules, .setup = setup, .trial = trial, .output = ends[0]};
    struct supervised_command command = {rules->command, setup->environment, open_input(), ends[1]};
    bool ran = command.input >= 0 ? supervise(&run, &command, error) : error_errno(error, "cannot open /dev/null");
    if (command.input >= 0)
        close(command.input);
    close(ends[0]);
    close(ends[1]);
    buffer_free(&run.line);
    return ran;
}
