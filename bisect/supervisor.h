// Runs a command so that nothing it starts can outlive it, not even a daemon, nor when the caller is killed.
#pragma once

#include <sys/types.h>

#include "shared/base/error.h"

struct supervised_command {
    char *const *arguments;
    char *const *environment;
    int input;  // becomes its stdin
    int output; // becomes its stdout and stderr
};

struct supervisor {
    pid_t process;
    int report; // becomes readable when the command and all its descendants are gone
};

bool supervisor_start(struct supervisor *supervisor, const struct supervised_command *command, struct error *error);
// Has everything killed now.
void supervisor_stop(const struct supervisor *supervisor);
// Waits, and gives the command's wait status. False with errno set when it could not be run.
bool supervisor_finish(struct supervisor *supervisor, int *status);
