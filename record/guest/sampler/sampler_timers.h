// A SIGPROF timer on the CPU clock of each thread. One caller at a time.
//
// The kernel may hand the signal of a timer for the whole process to a sleeping thread, whose call then fails with
// EINTR; a thread's own timer fires only as it runs. Unlike setitimer's, these timers also end at fork and at exec.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Gives a timer to each thread that has none and drops those of threads that have ended. Returns how many there are.
size_t timers_update(void);
// Whether the threads were the same at the last two updates.
bool timers_are_settled(void);
void timers_delete(void);
// The CPU time that a signal stands for, or 0 if it is not from one of these timers. Async-signal-safe.
uint64_t timers_nanoseconds(const siginfo_t *signal);
