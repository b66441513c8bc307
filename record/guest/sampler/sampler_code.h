// Whose code an address is in.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A body takes over from whatever was at its addresses. One thread at a time. False when memory ran out.
bool code_add_body(uint32_t compile_number, uintptr_t address, uint32_t size);
// 0 outside compiled bodies. Async-signal-safe.
uint32_t code_body_at(uintptr_t address);

// Telling precompiled from native code takes the memory map, which a signal handler cannot read, so it is put off.
// Async-signal-safe.
void code_defer(uintptr_t address);
// How many of the addresses deferred since the last call are in ReadyToRun images. One thread at a time.
uint64_t code_count_precompiled(void);
