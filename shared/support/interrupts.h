// Requests to end this process. Each is known by the number of its signal, and on Windows all are SIGINT.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct interrupt_hold {
    bool is_on;
    uint64_t before; // what was held already
};

// Until the release only a forced kill ends this process. An interrupt that nothing has taken by then ends it.
void interrupts_hold(struct interrupt_hold *hold);
// Does nothing for a zeroed one.
void interrupts_release(const struct interrupt_hold *hold);

// From now on they are only noted.
void interrupts_catch(void);
// The one that came, or 0.
int interrupt_caught(void);

bool signal_is_interrupt(int number);
// Ends this process as that signal would, unless it is 0: a shell that sees a mere status goes on after Ctrl-C.
void interrupt_die_of(int number);
