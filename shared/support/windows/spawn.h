// Starts a process on Windows.
#pragma once

#include "shared/base/windows/win32.h"
#include "shared/support/child.h"

enum spawn_life {
    SPAWN_DETACHED,   // from the console too
    SPAWN_FOREGROUND, // it dies with this process, and so does all that it started; but what it leaves running stays
    SPAWN_TIED,       // nothing that it starts outlives it or this process
    SPAWN_SHELTERED,  // likewise, and Ctrl-C does not reach it
};

enum {
    // Neither a pipe without a name nor a file can be waited for.
    SPAWN_POLL_MS = 5,
};

struct spawn_request {
    char *const *arguments;
    char *const *environment; // NULL for this process's
    const char *program;      // NULL to look for the first argument in PATH, as a program or a script of cmd
    bool looks_here;          // and before that in the current folder, as cmd does
    const char *folder;
    HANDLE streams[3]; // NULL for this process's, INVALID_HANDLE_VALUE for none
    HANDLE extra;      // becomes descriptor 3; or NULL
    enum spawn_life life;
};

struct spawned {
    HANDLE process;
    HANDLE job;
    DWORD id;
    enum spawn_life life;
};

struct pipe_ends {
    HANDLE reading;
    HANDLE writing;
};

bool pipe_ends_open(struct pipe_ends *pipe);
void pipe_ends_close(const struct pipe_ends *pipe);

// Sets errno on failure.
bool spawn_start(const struct spawn_request *request, struct spawned *spawned);
// Waits for it, and gives its exit status.
DWORD spawn_finish(struct spawned *spawned, bool kills);

// Passes what the process writes to `take`, until it has ended, an interrupt is caught or the time is up. Returns false
// for the last. `seconds` may be 0 for no limit.
bool spawn_read_pipe(const struct spawned *spawned, HANDLE pipe, double seconds, bool heeds_interrupts,
                     void (*take)(void *state, struct span bytes), void *state);
// As child_call, without waiting. `pipe` may be a pipe or a file.
bool spawn_body(child_body *body, struct span argument, HANDLE pipe, enum spawn_life life, struct spawned *spawned);
// The entry of every program calls it. It does not return in a process that was started for a call.
void child_answer_call(void);
// The one that came during the hold, or 0. It then no longer ends this process.
int interrupt_take(void);

// command_line.c. The program is a whole path. The caller frees the result, which is NULL, with errno
// set, for words that a script cannot be given.
char *command_line_of(const char *program, char *const *arguments);
bool program_is_script(const char *program);
void path_use_backslashes(char *path);
