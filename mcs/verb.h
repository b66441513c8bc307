// A verb, the command line that it is given, and the loops that verbs share.
#pragma once

#include <stdio.h>

#include "mcs/log.h"
#include "shared/collection/merge.h"
#include "shared/support/text_list.h"

enum option_bit {
    OPTION_RANGE = 1 << 0,
    OPTION_METHOD = 1 << 1,
    OPTION_HOT = 1 << 2,
    OPTION_THIN = 1 << 3,
    OPTION_RECURSIVE = 1 << 4,
    OPTION_DEDUP = 1 << 5,
    OPTION_LOOSE = 1 << 6,
    OPTION_LEGACY = 1 << 7,
    OPTION_SIMPLE = 1 << 8,
    OPTION_ASSEMBLY = 1 << 9,
    OPTION_TIER = 1 << 10,
    OPTION_INPUT = 1 << 11,
    OPTION_VERBOSITY = 1 << 12,
    OPTION_LOG = 1 << 13,
    OPTION_HELP = 1 << 14,
    OPTION_VERSION = 1 << 15,
    OPTION_FIND = 1 << 16,
    OPTIONS_FILTER = OPTION_METHOD | OPTION_ASSEMBLY | OPTION_TIER,
    OPTIONS_SELECT = OPTION_RANGE | OPTIONS_FILTER | OPTION_HOT,
    OPTIONS_OF_ANY_VERB = OPTION_INPUT | OPTION_VERBOSITY | OPTION_LOG | OPTION_HELP | OPTION_VERSION,
};

enum operands {
    OPERANDS_NONE,
    OPERANDS_INPUTS,
    OPERANDS_INPUT_OUTPUT,
    // The verb finds the inputs of these itself.
    OPERANDS_ONE,
    OPERANDS_TWO,
    OPERANDS_TWO_OR_MORE,
};

struct request {
    const struct verb *verb;   // NULL when only help or the version is wanted
    struct text_list operands; // without the range
    struct inputs inputs;
    unsigned options; // the bits of those that were given
    struct selection selection;
    const char *log_path;
    struct text_list sought; // by --find
    bool has_found;          // makes the exit status 1
};

struct visitor;

struct verb {
    const char *name;
    const char *usage; // what follows the name
    const char *summary;
    const char *details;
    const char *example; // what follows the name
    unsigned options;
    enum operands operands;
    // False when it had to stop. An error that it logs and goes on from also makes the exit status 255.
    bool (*run)(struct request *request, struct error *error);
    // In place of `run`, for a verb that only prints each context.
    bool (*visit)(struct visitor *visitor, const struct entry *entry, struct error *error);
};

extern const struct verb asm_dump_verb, concat_verb, copy_verb, disclose_verb, dump_verb, dump_map_verb, dump_toc_verb,
    fracture_verb, hash_verb, il_dump_verb, info_verb, integ_verb, jit_flags_verb, merge_verb,
    print_jit_ee_version_verb, remove_dup_verb, repair_verb, stat_verb, strip_verb, toc_verb;

// In the order of the help.
extern const struct verb *const verbs[];
extern const size_t verb_count;

// Letter case is ignored. NULL when there is none.
const struct verb *verb_find(const char *name);

struct visitor {
    // False skips the context: the error gives the cause alone, reading goes on, and the exit status is 255.
    bool (*visit)(struct visitor *visitor, const struct entry *entry, struct error *error);
    void *state;
    bool failed; // `visit` sets it to stop with its error instead
    // Set by the loop.
    const struct request *request;
    struct buffer text; // empty at each visit, for its own use
    uint64_t visited;
    uint64_t skipped; // damaged ones too
    uint64_t passed;  // the number of the last context, selected or not
};

// Visits the selected contexts. Damage is logged and skipped.
bool visit_inputs(const struct request *request, struct visitor *visitor, struct error *error);
// Writes them to `output`, then reports what was saved and what was lost. The command line adds to `options`.
bool rewrite_inputs(const struct request *request, const char *output, struct merge_options options,
                    struct error *error);
