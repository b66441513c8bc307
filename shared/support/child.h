// Runs a child to its end and keeps what it writes. A status is as a shell gives it.
#pragma once

#include "shared/base/bytes.h"
#include "shared/support/buffer.h"
#include "shared/support/text_list.h"

enum {
    STATUS_TIMED_OUT = 124,
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128,
    STATUS_TEXT_SIZE = 64,
};

struct child_command {
    char *const *arguments;              // the first is looked for in PATH
    const struct text_list *environment; // NULL for this process's
    const char *folder;                  // likewise
    // It reads nothing, what it writes to standard error is kept too, and Ctrl-C reaches it even during a hold.
    bool is_unattended;
    unsigned seconds; // that it may take, or 0
};

int child_run_command(const struct child_command *command, struct buffer *output);

static inline int child_run(char *const *arguments, struct buffer *output)
{
    return child_run_command(&(struct child_command){.arguments = arguments}, output);
}

// It writes to `pipe`, and returns the exit status.
typedef int child_body(struct span argument, int pipe);
// Calls `body` in another process of this program, which knows nothing but the argument. It is ended, as by a crash,
// after `seconds`.
int child_call(child_body *body, struct span argument, unsigned seconds, struct buffer *output);

// A process that knows all that this one does. Not every system can make one.
struct child_copy {
    int process; // -1 when none was made
    int pipe;
};

// The copy is told to end when this process does.
struct child_copy child_copy_start(int (*body)(void *state, int pipe), void *state);
// `interrupt` is passed on to it first, unless it is 0.
int child_copy_finish(struct child_copy copy, int interrupt, struct buffer *output);

// The program takes this process's place, as far as anyone can tell. It returns only on failure, with errno set.
void program_become(const char *path, char *const *arguments);
// Appends the word as the user of this system would type it.
void shell_append_word(struct buffer *line, const char *word);

// Whether a signal or an exception ended it.
bool status_is_crash(int status);
// Such as "exit status 1", "signal 11, Segmentation fault" or "exception 0xC0000005". `signal` is 0 unless one ended
// it.
const char *status_describe(int status, int signal, char text[STATUS_TEXT_SIZE]);
