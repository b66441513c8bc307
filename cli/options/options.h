// Options that several commands share. Each parser is an argp child, and is given its input in ARGP_KEY_INIT.
#pragma once

#include <argp.h>

#include "replay/pool/pool.h"

// --method, --assembly and --tier. Its input is a zeroed `struct filter`.
extern const struct argp filter_parser;

// The same and --process, for what is recorded already.
extern const struct argp recorded_filter_parser;

struct select_options {
    struct pool_options pool;
    struct buffer paths;        // the INPUTs as typed, an array of `char *`
    struct buffer path_filters; // of -filter, likewise
};

// The filters, -c, --hot, --shard, -j, --timeout, -filter, -mch_files and every INPUT. Its input is a zeroed
// `struct select_options`. A list or an INPUT that cannot be read ends the program with EXIT_ERROR.
extern const struct argp select_parser;
void select_options_free(struct select_options *select);

struct replay_options {
    struct select_options select;
    struct chosen_jit jit;
    struct jit_settings settings;
};

// All of the above, --jit and --jit-option. Its input is a zeroed `struct replay_options`.
extern const struct argp replay_parser;
void replay_options_free(struct replay_options *options);

// --symbols. Its input is a zeroed `struct buffer`, which gets an array of `char *`.
extern const struct argp symbols_parser;
// NULL without any. A path that cannot be read ends the program with EXIT_ERROR.
struct symbols *cli_open_symbols(const struct buffer *paths);

// Adds the argument of --jit-option or the like, K=V, as a forced option. Anything else is a usage error.
// jit_settings_free frees them.
void cli_add_jit_option(struct argp_state *state, struct jit_settings *settings, const char *argument);
// After the run: a message for each option that the JIT never read or could not read.
void cli_warn_of_jit_options(const struct chosen_jit *chosen, const struct jit_settings *settings);

// Appends the shell-quoted `jitrr replay` command for these inputs, JIT and options. Add " -c N" for one context.
void cli_replay_command(struct buffer *command, const struct select_options *select, const struct chosen_jit *chosen,
                        const struct jit_settings *settings);
