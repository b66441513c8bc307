#include "bisect/trial.h"

#include <stdio.h>

enum {
    LONGEST_LINE = 1 << 20, // a longer one is matched in pieces
    KEPT_OUTPUT = 8 << 10,
    STATUS_KILLED = STATUS_SIGNAL_BASE + 9,
};

struct run {
    const struct trial_rules *rules;
    const struct trial_setup *setup;
    struct trial *trial;
    struct buffer line;
};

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

static void take_output(void *state, struct span bytes)
{
    struct run *run = state;
    for (size_t at = 0; at < bytes.size;) {
        const uint8_t *end = memchr(bytes.bytes + at, '\n', bytes.size - at);
        size_t length = end ? (size_t)(end - bytes.bytes) - at : bytes.size - at;
        buffer_append(&run->line, bytes.bytes + at, length);
        if (end || run->line.size >= LONGEST_LINE)
            end_line(run);
        at += length + 1;
    }
}

static void judge(struct trial *trial, const struct trial_rules *rules, const struct supervised_command *command)
{
    int code = command->status;
    if (command->timed_out)
        snprintf(trial->ending, sizeof trial->ending, "timed out after %g s", rules->timeout);
    else
        status_describe(code, command->signal, trial->ending);

    bool went_wrong = command->timed_out || code != 0;
    bool ended_so = rules->has_exit_code ? !command->timed_out && code == rules->exit_code : went_wrong;
    ended_so &= !rules->ending || strcmp(rules->ending, trial->ending) == 0;
    trial->was_killed = command->timed_out || code == STATUS_TIMED_OUT || code == STATUS_KILLED;
    if (interrupt_caught())
        trial->outcome = TRIAL_INTERRUPTED;
    else if (ended_so && (!rules->match || trial->matched))
        trial->outcome = TRIAL_FAILED;
    else
        trial->outcome = went_wrong ? TRIAL_FAILED_OTHERWISE : TRIAL_PASSED;
}

bool trial_run(const struct trial_rules *rules, const struct trial_setup *setup, struct trial *trial,
               struct error *error)
{
    trial->matched = false;
    trial->output.size = 0;
    struct run run = {.rules = rules, .setup = setup, .trial = trial};
    struct supervised_command command = {rules->command, setup, rules->timeout, take_output, .state = &run};
    bool ran = supervise(&command, error);
    if (run.line.size > 0)
        end_line(&run);
    judge(trial, rules, &command);
    buffer_free(&run.line);
    return ran;
}
