// What a program needs of the system, apart from files and other processes.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

// First in main. The arguments are then UTF-8, the standard streams binary, and the console shows UTF-8.
void program_begin(int *argc, char ***argv);
// A path to the very file that is running, even if another has taken its name.
const char *program_file(void);
bool program_is_debugged(void);
// Stops in the debugger. Without one the program ends.
void program_break(void);

// NULL unless the file is a terminal. It is "dumb" if it takes no escape codes, and "" if that is not known.
const char *terminal_kind(int file);

// The processors that this process may use.
unsigned usable_processors(void);
// The thread leaves the program's signals to the others.
bool helping_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

// Coarse, and no system call.
double seconds_now(void);
// Of this thread. Windows counts that too coarsely for one compile, so there it is the clock's time.
uint64_t cpu_nanoseconds(void);
