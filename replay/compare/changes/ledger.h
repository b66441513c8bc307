// What is left of two sides once their own sites are matched, with what their calls reach. Equal entries cancel.
#pragma once

#include "replay/explain/calls/reach.h"

struct ledger_entry {
    struct sight sight;
    uint32_t root;       // the site of the compiled method that it is, or is reached through
    uint64_t cause;      // the id of the last site on its way that is in new code
    uint64_t name;       // of its type or its callee, as the diff would have it
    uint64_t scope;      // of a call that both sides make, among whose entries it must find its counterpart; or 0
    bool is_in_new_code; // in the compiled method, or in callees that only this side has
    bool is_excused;     // the other side does it too, in an inlinee or a callee
    bool is_merged;      // it is a further operation of its root
    bool is_cancelled;
    bool stays_open; // although it has a counterpart
    bool has_risen;  // its counterpart runs less often, which is `earlier`
    enum how_often earlier;
    uint32_t base_root; // of a call that the compiled method makes on both sides, plus 1
    uint64_t identity;  // in one round
};

struct ledger_side {
    LIST_OF(struct ledger_entry);
};

// What an entry is known by in one round, or 0 when it takes no part.
typedef uint64_t ledger_identity(const struct ledger_entry *entry, enum side side, const void *state);
// Told of each pair that cancels. It may not add entries.
typedef void ledger_witness(struct ledger_entry *base, struct ledger_entry *diff, void *state);

enum ledger_match {
    MATCH_AS_OFTEN,
    MATCH_AT_MOST_AS_OFTEN, // the diff's, as the base's
    MATCH_RISEN,
};

// Pairs by each of the matches up to `weakest`, in turn. `witness` may be NULL.
void ledger_cancel(struct ledger_side sides[SIDE_COUNT], ledger_identity *identity, enum ledger_match weakest,
                   ledger_witness *witness, void *state);

// split_calls.c

// A call that the base made on every path, and the diff makes on some.
struct split_call {
    const struct ledger_entry *kept;
    float lost_share;
    // Of the diff.
    struct ledger_side *entries;
    const struct reach *reach;
    const struct site *sites;
};

struct renames;
// Cancels what the other arms allocate, of the types that the base's call reached.
void split_call_pay(const struct split_call *call, const struct sights *earlier, const struct renames *renames);
