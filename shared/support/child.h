// Runs a child to its end and keeps what it writes. Both return its wait status, or -1 when none could be started.
#pragma once

#include <sys/types.h>

#include "shared/support/buffer.h"

// The first argument is looked for in PATH; status 127 says that it could not be run.
int child_run(char *const *arguments, struct buffer *output);
// Calls `body` in a copy of this process. It writes to `pipe`, and returns the exit status.
int child_call(int (*body)(const void *argument, int pipe), const void *argument, struct buffer *output);

struct child {
    pid_t process; // -1 when none could be started
    int pipe;
};

// The same in two halves, between which this process may do other work.
struct child child_start(int (*body)(const void *argument, int pipe), const void *argument);
int child_finish(struct child child, struct buffer *output);
