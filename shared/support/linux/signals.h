// The signals behind interrupts.h.
#pragma once

#include "shared/support/interrupts.h"

// Those that a hold keeps back, to be waited for. SIGCHLD is one.
sigset_t signals_held(void);
sigset_t signals_caught(void);
bool signal_is_ignored(int number);
