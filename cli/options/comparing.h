// Options of the commands that compare two sides. Each parser is an argp child.
#pragma once

#include <argp.h>

#include "replay/jit/find_jit.h"
#include "replay/result/setup.h"

struct jit_sides {
    const char *names[SIDE_COUNT];
    const char *common_name;
    struct jit_settings settings[SIDE_COUNT];
    struct jit_settings common_settings;
};

// --base, --diff, --jit and their options. It refuses those that a replay cannot honour. Its input is zeroed.
extern const struct argp jit_sides_parser;
// Names the JITs, and adds the options to any that the settings have.
void jit_sides_apply(const struct jit_sides *sides, struct chosen_jit jits[SIDE_COUNT],
                     struct jit_settings settings[SIDE_COUNT]);
void jit_sides_free(struct jit_sides *sides);

// --listings, --fail-on and the like. Its input is a new `struct setup`.
extern const struct argp verdict_parser;
