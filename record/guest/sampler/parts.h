// What the sampler is made of. Unless it is said to be async-signal-safe, a function takes one caller at a time.
#pragma once

#include "record/guest/sampler/sampler.h"
#include "record/guest/unwind/unwind.h"
#include "shared/base/system.h"
#include "shared/format/samples.h"

// Of 2^64. The top bits of a product with it make a hash.
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

enum {
    ADDRESS_BITS = 48 // of user space. Above them, arm64 may sign a return address.
};

static inline uintptr_t plain_address(uint64_t word)
{
    return word & ((UINT64_C(1) << ADDRESS_BITS) - 1);
}

// code_map.c: the code that the JIT compiled.

struct body {
    uintptr_t address;
    method_handle method;
    uint32_t size;
    uint32_t compile_number;
    uint32_t assembly; // a hash of its name; 0 for a stub, which has no source there
    uint32_t functions_size;
    bool is_recorded;
    uint8_t functions[]; // as in compile_facts
};

// A body takes over from whatever was at its addresses. False when memory ran out.
bool code_add_body(const struct compile_facts *facts);
// NULL outside compiled bodies. Async-signal-safe.
const struct body *code_body_at(uintptr_t address);

// code_ranges.c: all other code.

enum code_kind {
    CODE_PRECOMPILED,
    CODE_JIT,
    CODE_RUNTIME,
    CODE_LIBRARY,
    CODE_KIND_COUNT
};

struct code_range {
    uintptr_t start;
    uintptr_t end;
    uint64_t file_offset;
    uint64_t source;              // a hash of what is mapped
    struct unwind_tables *tables; // or NULL
    enum code_kind kind;
    bool has_stubs;
};

void code_ranges_read(const struct sampler_settings *settings);
// These three are async-signal-safe. The ranges last until they are released.
const struct code_ranges *code_ranges_hold(void);
const struct code_range *code_range_at(const struct code_ranges *ranges, uintptr_t address);
void code_ranges_release(void);
// An address may be newer than the ranges, and a signal handler cannot read the memory map, so its kind is put off.
// Async-signal-safe.
void code_defer(uintptr_t address, uint64_t samples);
// Counts the samples that were deferred since the last call.
void code_count_deferred(const struct sampler_settings *settings, uint64_t counts[CODE_KIND_COUNT]);

// stack_walk.c

// Of a thread that was interrupted.
struct registers {
    uintptr_t address; // of the next instruction
    uintptr_t stack_pointer;
    uintptr_t frame_pointer;
    uintptr_t link;
    uintptr_t stack_end; // 0 when the stack cannot be walked
};

struct call_site {
    uintptr_t address;
    uintptr_t stack_pointer;
};

// `known_entry` is the thread's own: the call that led to its outermost managed code. The host's frames above it need
// no second look. Returns how many frames it looked at. Async-signal-safe.
unsigned stack_count_calls(const struct registers *registers, struct call_site *known_entry, uint64_t samples);

// side_file.c

// NULL on failure, and then no file is left.
struct side_file_header *side_file_create(const char *path, uint64_t run_id, struct error *error);
// Makes sure that the disk has room for the places that will be counted before the next call.
bool side_file_keep_room(void);
// Async-signal-safe.
void side_file_count(struct side_file_place place);

// sampler.c

struct sample_weight {
    uint64_t samples;
    uint64_t nanoseconds; // of CPU time
};

// What is kept of a thread between its samples. It starts as zeros.
struct sampled_thread {
    struct sample_weight waiting;
    int64_t frames_earned;
    struct call_site known_entry;
};

// The thread stands still meanwhile. Async-signal-safe.
void sampler_take(struct sampled_thread *thread, struct sample_weight weight, const struct registers *registers);

// timers.c of each system: they call sampler_take as a thread uses CPU time.

// Call these two before the others. The second returns an errno, or 0.
bool timers_are_available(struct error *error);
int timers_start(void);
// Why they can no longer work, or NULL.
const char *timers_problem(void);
// Gives a timer to each thread that has none and drops those of threads that have ended. Returns how many there are.
size_t timers_update(void);
// Whether the threads were the same at the last two updates.
bool timers_are_settled(void);
void timers_delete(void);
