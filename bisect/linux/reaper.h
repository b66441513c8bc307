// The process between bisect and its command, which kills all that the command leaves.
#pragma once

#include <sys/types.h>

#include "shared/base/error.h"

struct reaped_command {
    char *const *arguments;
    char *const *environment;
    int input;  // becomes its stdin
    int output; // becomes its stdout and stderr
};

struct reaper {
    pid_t process;
    int report; // becomes readable when the command and all its descendants are gone
};

bool reaper_start(struct reaper *reaper, const struct reaped_command *command, struct error *error);
// Has all that is left killed, and gives the command's wait status. False with errno set when it could not be run.
bool reaper_finish(struct reaper *reaper, int *status);
