// What is left of two sides once their own sites are matched, with what their calls reach. Equal entries cancel.
#pragma once

#include "replay/explain/calls/reach.h"

struct ledger_entry {
    struct sight sight;
    uint32_t root;         // the site of the compiled method that it is, or is reached through
    uint64_t cause;        // the id of the last site on its way that is in new code
    uint64_t name;         // of its type or its callee, as the diff would have it
    uint64_t scope;        // of a call that both sides make, among whose entries it must find its counterpart; or 0
    uint64_t identity;     // in one round
    uint64_t unfollowed;   // of a call: a hash of the callees behind it that run often and were not followed, or 0
    uint64_t has_paid_for; // of the base's call: the name of a type that the diff allocates in its place, or 0
    bool is_in_new_code;   // in the compiled method, or in callees that only this side has
    bool is_excused;       // the other side does it too, in an inlinee or a callee
    bool is_merged;        // it is a further operation of its root
    bool is_cancelled;
    bool is_paired;  // with one of the other side's own sites, and so no part of the rounds
    bool stays_open; // although it has a counterpart
    // Of the diff's.
    bool has_risen;       // its counterpart runs less often
    const char *rise;     // in words, where the ways to them tell that
    bool is_rolled;       // into a loop or out of one, and runs no more often for that
    uint32_t counterpart; // among the base's entries, plus 1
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

// other_framework.c

struct explained_pair;
// Cancels what a call allocates inside the framework, if the same call may allocate on the other side too.
void excuse_other_framework(const struct explained_pair *pair, struct ledger_side sides[SIDE_COUNT],
                            const struct reach reaches[SIDE_COUNT]);

// presizing.c

// Cancels the arrays of a collection's constructor, where the base got them by filling a new collection.
void excuse_presizing(const struct explained_pair *pair, struct ledger_side sides[SIDE_COUNT],
                      struct reach reaches[SIDE_COUNT]);

// split_calls.c

struct renames;
struct new_arms {
    struct ledger_side *sides;
    struct reach *reaches; // of both sides
    const struct renames *renames;
};

// If the diff does on fewer ways what the base did, cancels what the other ways allocate of the same types.
void new_arms_pay(const struct new_arms *arms, const struct sight *earlier, const struct sight *kept);

// rises.c

// Compares the ways to each side's sites of one type. Gives a `rise` to those of the diff that have left a test or run
// in more rounds, and cancels those that were only rolled into a loop or out of one.
void ledger_weigh_ways(struct ledger_side sides[SIDE_COUNT], const struct reach reaches[SIDE_COUNT]);

// recursion.c

// Forgets the constants of the visit that a call by which its method comes to itself may give another value.
void forget_changing_constants(struct reach *reach, uint32_t visit);
// Sets `repeats` for each site of the visited method that runs again with each call by which that comes to itself.
void find_recursive_sites(const struct reach *reach, uint32_t visit, bool *repeats);
