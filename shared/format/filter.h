// --method, --exclude, --assembly, --tier, --process and --inlinee.
// Values of one kind are alternatives; every kind that is given must match, but --exclude must not.
// The shim uses this too: it needs only libc, never exits, and matching neither allocates nor writes.
#pragma once

#include "shared/format/notes.h"
#include "shared/format/tier.h"

enum filter_kind {
    FILTER_METHOD = 'm',
    FILTER_EXCLUDE = 'x',
    FILTER_ASSEMBLY = 'a',
    FILTER_TIER = 't',
    FILTER_PROCESS = 'p',
    FILTER_INLINEE = 'i', // takes a context that names such a method; only a replay shows whether it is inlined
};

enum {
    PROCESS_ID_TEXT_SIZE = 16
};

// How the error for a filter that took nothing starts.
#define FILTER_NO_MATCH "no context matches"

// A zeroed filter takes everything.
struct filter {
    char *terms; // each is its kind, its text and a terminator
    size_t size;
    uint32_t tiers; // a bit for each tier that was named
};

// Copies `text`. The error for an unknown tier lists the known ones.
bool filter_add(struct filter *filter, enum filter_kind kind, const char *text, struct error *error);
void filter_free(struct filter *filter);

bool filter_is_empty(const struct filter *filter);
bool filter_has(const struct filter *filter, enum filter_kind kind);
// The texts of one kind in turn: pass NULL for the first. NULL after the last.
const char *filter_next(const struct filter *filter, enum filter_kind kind, const char *text);
// `name` is the method's whole name. A glob may leave off its result, its parameters and its instantiations.
// It also takes the method's state machine, lambdas and local functions.
bool filter_takes_method(const struct filter *filter, const char *name);
// Whether --exclude names it, which filter_takes_method also asks.
bool filter_excludes(const struct filter *filter, const char *name);
bool filter_takes_inlinee(const struct filter *filter, const char *name);
// As glob_may_match_method.
bool filter_may_take_method(const struct filter *filter, const char *short_name);
bool filter_takes_assembly(const struct filter *filter, const char *assembly);
bool filter_takes_tier(const struct filter *filter, enum tier tier);
// Every kind.
bool filter_takes(const struct filter *filter, const struct notes *notes);

// What --process takes for the context's process: its id or, where that was not recorded, the start of its run's.
const char *filter_process_id(const struct notes *notes, char text[PROCESS_ID_TEXT_SIZE]);
// As on a command line, such as "--method 'A:*' --tier 'Tier1'", cut to fit. Returns `text`.
const char *filter_describe(const struct filter *filter, char *text, size_t size);
