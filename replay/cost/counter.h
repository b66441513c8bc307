// Counts what a process runs in user mode, through the kernel or through valgrind.
#pragma once

#include "shared/base/error.h"
#include "shared/support/buffer.h"
#include "shared/support/text_list.h"

enum counter {
    COUNTER_HARDWARE,
    COUNTER_VALGRIND,
    COUNTER_PAGE_FAULTS, // it takes the way of the hardware's, on any machine
    COUNTER_COUNT
};

enum {
    VALGRIND_SLOWDOWN = 40
};

extern const char *const counter_names[COUNTER_COUNT];

// COUNTER_COUNT becomes the first that works. The error says what to install or permit.
bool counter_settle(enum counter *counter, struct error *error);
// Runs this program under valgrind, which leaves its logs in `folder`, and keeps its standard output.
bool counter_run_valgrind(const char *folder, const struct text_list *arguments, struct buffer *output,
                          struct error *error);
// Once in a process that counts, or in its parent, before a JIT is loaded. `folder` is valgrind's.
void counter_choose(enum counter counter, const char *folder);
// A running count of this process.
uint64_t counter_read(void);
// Whether some of the counting since the last call was lost.
bool counter_lapsed(void);
