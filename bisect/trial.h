// One run of the command, and whether it showed the failure that is being looked for.
#pragma once

#include <regex.h>

#include "shared/base/error.h"
#include "shared/support/buffer.h"
#include "shared/support/child.h"
#include "shared/support/interrupts.h"

struct trial_rules {
    char *const *command;
    double timeout; // in seconds; 0 for none
    // Each of these narrows what counts as the failure.
    bool has_exit_code;
    int exit_code;        // a signal counts as 128 more than its number, as in a shell
    const char *ending;   // as in a trial; may be NULL
    const regex_t *match; // for a line of stdout or stderr; may be NULL
};

// What a target adds to a run.
struct trial_setup {
    char *const *environment;
    // Lines that the runtime prints because it is being bisected. May be NULL.
    bool (*is_noise)(void *user, const char *line);
    void *user;
    // When `log` is set, the non-blocking `log_pipe` is read into it during the run.
    struct buffer *log;
    int log_pipe;
};

enum trial_outcome {
    TRIAL_PASSED,
    TRIAL_FAILED,
    TRIAL_FAILED_OTHERWISE, // not in the way that the rules ask for
    TRIAL_INTERRUPTED,
};

// Zero it once and reuse it.
struct trial {
    enum trial_outcome outcome;
    char ending[STATUS_TEXT_SIZE]; // such as "exit status 1"
    bool was_killed;               // by the timeout, by timeout(1) or by SIGKILL, as for lack of memory
    bool matched;                  // a line matched the rules' expression
    struct buffer output;          // its last lines; free it when done
};

// Every process that the command started is gone when this returns. False when the command could not be run.
bool trial_run(const struct trial_rules *rules, const struct trial_setup *setup, struct trial *trial,
               struct error *error);

// supervisor.c, of each system, runs a command so that nothing it starts can outlive it, not even a daemon, nor when
// the caller is killed. Every run sees the same input: a file can give that, and a terminal or a pipe gives none.

struct supervised_command {
    char *const *arguments;
    const struct trial_setup *setup;
    double timeout;
    void (*take_output)(void *state, struct span bytes); // of stdout and stderr
    void *state;

    int status; // as a shell gives it
    int signal; // that killed it, or 0
    bool timed_out;
};

// A caught interrupt ends the command. False when it could not be run.
bool supervise(struct supervised_command *command, struct error *error);
