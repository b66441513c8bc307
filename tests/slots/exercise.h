// Takes single slots through the recorder and the replayer, with made-up arguments and answers. This reaches the slots
// that the real JIT uses only ahead of time, under a profiler or on other targets.
#pragma once

#include "interface/native.h"
#include "shared/base/bytes.h"
#include "shared/support/buffer.h"

struct exercise {
    const char *slot;
    unsigned packet; // 0: none
    // Calls the slot with arguments from next_value, and notes what comes back.
    void (*call)(struct jit_info *info);
};

// Both end with an empty row. The first is generated from the interface's description.
extern const struct exercise regular_exercises[];
extern const struct exercise irregular_exercises[];
// Every slot, in order, with no call.
extern const struct exercise all_slots[];

// A runtime that answers from next_value, and counts its calls.
void add_regular_answers(struct jit_info_vtable *runtime);
void add_irregular_answers(struct jit_info_vtable *runtime);
extern unsigned runtime_calls;
extern bool traps_are_open;

void seed_values(uint64_t seed);
uint64_t next_value(void);
const char *next_string(void);
// At least 64 bytes.
const void *next_blob(void);

extern struct buffer transcript;
void note_value(uint64_t value);
void note_bytes(const void *bytes, size_t size);
void note_string(const char *text);
