// Keeps SIGPROF away from a stack that has no room for it.
#pragma once

#include <signal.h>

#include "record/guest/sampler/parts.h"

// Of a signal handler's context. Async-signal-safe.
struct registers signal_registers(const ucontext_t *context);

// Whether the address is near the one at which this thread's ordinary stack overflows. Async-signal-safe.
bool stack_is_nearly_full(const void *address);

// For the handler of SIGSEGV, before all else. True when it only says that a SIGPROF did not fit: the handler must then
// return, and the thread goes on unsampled.
bool signal_stack_absorb_fault(const siginfo_t *info, ucontext_t *context);
