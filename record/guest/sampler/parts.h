// What the sampler is made of. Unless it is said to be async-signal-safe, a function takes one caller at a time.
#pragma once

#include <signal.h>

#include "record/guest/sampler/sampler.h"
#include "shared/format/samples.h"

// code_map.c: whose code an address is in.

// A body takes over from whatever was at its addresses. False when memory ran out.
bool code_add_body(uint32_t compile_number, uintptr_t address, uint32_t size);

struct code_place {
    uint32_t compile_number; // 0 outside compiled bodies
    uint32_t offset;
};

// Async-signal-safe.
struct code_place code_place_of(uintptr_t address);
// Telling the other kinds of code apart takes the memory map, which a signal handler cannot read, so it is put off.
// Async-signal-safe.
void code_defer(uintptr_t address);

enum code_kind {
    CODE_PRECOMPILED,
    CODE_JIT,
    CODE_RUNTIME,
    CODE_LIBRARY,
    CODE_KIND_COUNT
};

// Counts the addresses that were deferred since the last call.
void code_count_deferred(const struct sampler_settings *settings, uint64_t counts[CODE_KIND_COUNT]);

// side_file.c

// NULL on failure, and then no file is left.
struct side_file_header *side_file_create(const char *path, uint64_t run_id, struct error *error);
// Makes sure that the disk has room for the places that will be counted before the next call.
bool side_file_keep_room(void);
// Async-signal-safe.
void side_file_count(uint32_t compile_number, uint32_t place, uint64_t samples);

// timers.c

// Gives a timer to each thread that has none and drops those of threads that have ended. Returns how many there are.
size_t timers_update(void);
// Whether the threads were the same at the last two updates.
bool timers_are_settled(void);
void timers_delete(void);
// The CPU time that a signal stands for, or 0 if it is not from one of these timers. Async-signal-safe.
uint64_t timers_nanoseconds(const siginfo_t *signal);
