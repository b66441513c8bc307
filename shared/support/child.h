// Runs a child to its end and keeps what it writes. Both return its wait status, or -1 when none could be started.
#pragma once

#include <stdbool.h>

#include "shared/support/buffer.h"

struct child_command {
    char *const *arguments; // the first is looked for in PATH; status 127 says that it could not be run
    const char *folder;     // to run in; NULL for this one
    char *const *variables; // "NAME=value" to set and "NAME" to unset, then NULL; NULL for none
    bool with_errors;       // keep its standard error too
};

int child_run(const struct child_command *command, struct buffer *output);
// Calls `body` in a copy of this process. It writes to `pipe`, and returns the exit status.
int child_call(int (*body)(const void *argument, int pipe), const void *argument, struct buffer *output);
