// Tells the numbers in a method's code that differ from run to run from those of the program.
#pragma once

#include "replay/answers/compile.h"

enum {
    DRAW_LIMIT = 100
};

// Numbers that a process may have drawn at random: the guard of its stack frames, and seeds in static fields.
struct draws {
    uint64_t numbers[DRAW_LIMIT];
    size_t count;
};

void find_draws(struct draws *draws, const struct context *context);
bool number_moves(const struct draws *draws, uint64_t number);
// Whether the runtime gave the JIT exactly this address.
bool is_answered_address(const struct context *context, uint64_t number);
// `method` is the handle of any method in that process.
bool could_be_arm64_address(uint64_t number, uint64_t method);
