// --method, --assembly and --tier. Values of one kind are alternatives; every kind that is given must match.
// The shim uses this too: it needs only libc, never exits, and matching neither allocates nor writes.
#pragma once

#include "shared/format/notes.h"
#include "shared/format/tier.h"

enum filter_kind {
    FILTER_METHOD = 'm',
    FILTER_ASSEMBLY = 'a',
    FILTER_TIER = 't',
};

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
// `name` is the method's whole name. A glob may leave off its result, its parameters and its instantiations.
bool filter_takes_method(const struct filter *filter, const char *name);
bool filter_takes_assembly(const struct filter *filter, const char *assembly);
bool filter_takes_tier(const struct filter *filter, enum tier tier);
// All three.
bool filter_takes(const struct filter *filter, const struct notes *notes);

// As on a command line, such as "--method 'A:*' --tier 'Tier1'", cut to fit. Returns `text`.
const char *filter_describe(const struct filter *filter, char *text, size_t size);
