// Tells the numbers in a method's code that differ from run to run from those of the program.
#pragma once

#include "replay/explain/explanation.h"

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
// On arm64 a number is built 16 bits at a time. How many lines from `line` on build one that moves, or 0.
size_t lines_of_moving_number(const struct code_line *line, const struct code_line *end, const struct draws *draws,
                              uint64_t method);
