// Options that several commands share. Each parser is an argp child, and is given its input in ARGP_KEY_INIT.
#pragma once

#include <argp.h>

#include "record/launch/target/target.h"
#include "replay/pool/pool.h"
#include "replay/result/setup.h"

// --method, --assembly and --tier. Its input is a zeroed `struct filter`.
extern const struct argp filter_parser;

// The same and --process, for what is recorded already.
extern const struct argp recorded_filter_parser;

// -j and --timeout. Its input is a `struct pool_options`, which it starts afresh.
extern const struct argp workers_parser;

struct select_options {
    struct pool_options pool;
    struct text_list paths;        // the INPUTs as typed
    struct text_list path_filters; // of -filter
    struct text_list *targets;     // if the command sets this, it gets the INPUTs that are TARGETs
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

// --symbols. Its input is a zeroed `struct text_list`.
extern const struct argp symbols_parser;
// NULL without any. A path that cannot be read ends the program with EXIT_ERROR.
struct symbols *cli_open_symbols(const struct text_list *paths);

// A bit for each change_kind of KIND,... Anything else is a usage error.
unsigned cli_kinds(struct argp_state *state, const char *option, const char *argument);

// Adds the argument of --jit-option or the like, K=V, as a forced option. Anything else is a usage error.
// jit_settings_free frees them.
void cli_add_jit_option(struct argp_state *state, struct jit_settings *settings, const char *argument);

// Gives the side the shell-quoted commands that repeat a context of these inputs, with this JIT and these options.
void cli_note_commands(struct setup *setup, enum side side, const struct select_options *select,
                       const struct chosen_jit *chosen, const struct jit_settings *settings);
// After a replay or tpdiff: that, the JIT and its options.
void cli_note_side(struct setup *setup, enum side side, const struct select_options *select,
                   const struct chosen_jit *chosen, const struct jit_settings *settings);
// After that, adds what the numbers of a TARGET's contexts depend on. `replay` takes no TARGET, so disasm stands in.
void cli_note_targets(struct setup *setup, const struct target_settings *settings, const struct filter *filter);
