// A thread that saves the compiles that do not end. Nothing else could, once the process gets SIGKILL.
#pragma once

#include "shared/base/task_stat.h"
#include "shared/format/unfinished.h"

// Part of a capture.
struct watched {
    struct capture *next;         // among all captures
    _Atomic uint32_t compile;     // the number of the one that the JIT is working on, or 0
    int32_t thread;               // that runs it
    _Atomic uint64_t arena_bytes; // that the JIT has taken from its host for it
    bool is_saved;
    // The watchdog's own.
    uint32_t measured;          // the compile that the rest is about
    struct task_stat of_thread; // at the last look
    struct effort spent;
    double saved_at; // how far overdue it then was
};

// Once for each capture, which is never freed.
void watchdog_enlist(struct capture *capture);
// On the compiling thread, just before the JIT is called.
void watchdog_watch(struct capture *capture);
// On the same thread, when the JIT takes memory from its host.
void watchdog_count_arena(struct capture *capture, size_t size);
// For a forked child.
void watchdog_restart(void);
