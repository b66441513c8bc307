// Options of the commands that compare two sides. Each parser is an argp child.
#pragma once

#include "cli/options/options.h"
#include "cli/options/reporting.h"
#include "replay/compare/pipeline.h"
#include "replay/run/cache.h"

// The command sets the result's setup, and zeroes the rest.
struct comparing {
    struct result result;
    struct select_options select;
    struct report_files files;
    struct text_list symbols;
    struct chosen_jit jits[SIDE_COUNT];
    struct jit_settings settings[SIDE_COUNT];
    struct cache cache;
    // As they were typed.
    const char *common_jit;
    struct text_list options[SIDE_COUNT + 1]; // of each side, and then of both
};

// The input of each of these two is a `struct comparing`.
// --base, --diff, --jit and their options, --cache, and the selection. It refuses options that a replay cannot honour.
// Unless the setup aligns loops, each side's first option turns that off.
extern const struct argp jit_sides_parser;
// --listings, --fail-on and the like, the reports' files, and --symbols.
extern const struct argp verdict_parser;

// With its symbols open.
struct pipeline comparing_pipeline(struct comparing *comparing);
void comparing_free(struct comparing *comparing);
