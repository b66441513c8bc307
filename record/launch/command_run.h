// Runs the user's command in the foreground, as if nothing stood between it and the shell.
#pragma once

#include "record/launch/launch.h"
#include "shared/support/child.h"
#include "shared/support/interrupts.h"

struct command_run {
    // The caller may set these two.
    bool output_to_stderr;
    const char *folder; // to run it in

    struct interrupt_hold hold;
    int exit_status; // as a shell reports it
    int signal;      // that killed the command, or 0
    int passed_on;   // the last signal that this process got meanwhile, unless it ignores that one; or 0
    // Of command_run_listening.
    bool timed_out;
    int interrupt; // the signal that this process got, or 0
};

// The program writes its lines to its descriptor 3.
struct listener {
    bool drops_output;         // its standard one
    double timeout;            // in seconds without a line, or 0; `take` may change it
    const char *path_variable; // gets a path for that descriptor; may be NULL
    void (*take)(void *state, const char *line);
    void *state;
};

// From here on only a forced kill ends this process, so that it lives to save what was recorded.
void command_hold_signals(struct command_run *run);
void command_release_signals(const struct command_run *run);
// Waits for the command alone, not for what it leaves running, and passes signals on to it.
// False when it could not be started: the status is then 126 or 127.
bool command_run(struct command_run *run, char *const *arguments, const struct text_list *environment,
                 struct error *error);
// For a program of jitrr's own choosing, which is killed when it is silent for too long or this process gets a signal.
bool command_run_listening(struct command_run *run, char *const *arguments, struct text_list *environment,
                           const struct listener *listener, struct error *error);

// For each system's own file. `pending` keeps a line that has not ended.
void listener_feed(const struct listener *listener, struct buffer *pending, struct span bytes);
