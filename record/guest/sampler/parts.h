// What the sampler is made of. Unless it is said to be async-signal-safe, a function takes one caller at a time.
#pragma once

#include <signal.h>

#include "shared/format/samples.h"

// code_map.c: whose code an address is in.

// A body takes over from whatever was at its addresses. False when memory ran out.
bool code_add_body(uint32_t compile_number, uintptr_t address, uint32_t size);
// 0 outside compiled bodies. Async-signal-safe.
uint32_t code_body_at(uintptr_t address);
// Telling precompiled from native code takes the memory map, which a signal handler cannot read, so it is put off.
// Async-signal-safe.
void code_defer(uintptr_t address);
// How many of the addresses deferred since the last call are in ReadyToRun images.
uint64_t code_count_precompiled(void);

// side_file.c

struct mapped_samples {
    struct side_file_header header;
    uint64_t counts[];
};

// NULL on failure, and then no file is left.
struct mapped_samples *samples_file_create(const char *path, uint64_t run_id, struct error *error);
// Makes sure that the disk has room for a compile's count.
bool samples_file_reserve(uint32_t compile_number);

// timers.c

// Gives a timer to each thread that has none and drops those of threads that have ended. Returns how many there are.
size_t timers_update(void);
// Whether the threads were the same at the last two updates.
bool timers_are_settled(void);
void timers_delete(void);
// The CPU time that a signal stands for, or 0 if it is not from one of these timers. Async-signal-safe.
uint64_t timers_nanoseconds(const siginfo_t *signal);
