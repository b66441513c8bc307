// The two sides of a pair while their sites are matched, and the steps of that.
#pragma once

#include "replay/compare/changes/keyed_sites.h"
#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/code/block_moves.h"

struct site_state {
    bool is_taken;        // it has a counterpart, or does not count
    const char *was;      // of a call: what the other side does in its place; NULL if that is nothing to tell of
    uint64_t source;      // a hash of its line's text, or 0
    uint32_t next_copy;   // in a ring of those that the JIT made of one operation
    uint32_t losses;      // that a merged call stands for, beyond its first
    bool is_arm;          // with its like, it does what the other side's do, however many they are
    bool is_paired;       // it has a counterpart
    const char *rise;     // in words, if its counterpart runs less often
    uint32_t counterpart; // of the diff's: among the base's sites, plus 1
};

struct party {
    const struct marked_explanation *marked;
    const struct frame *frames;
    const struct site *sites;
    uint32_t site_count;
    struct site_state *states;
    bool *is_called; // for each frame: the other side reaches it through a call
    struct party *other;
    struct call_graph *graph; // or NULL
};

enum {
    UNKNOWN_BYTES = 4096, // what a size counts as that only the running code knows
};

static inline bool is_direct(const struct site *site)
{
    return site->dispatch == DISPATCH_DIRECT;
}

static inline uint32_t partner_of(const struct party *party, uint32_t frame)
{
    return frame != NO_FRAME ? party->marked->partners[frame] : NO_FRAME;
}

static inline uint64_t bytes_of(const struct site *site)
{
    return site->bytes > 0 ? site->bytes : UNKNOWN_BYTES;
}

static inline bool is_clearly_more(uint64_t bytes, uint64_t than)
{
    return bytes >= than + LEAST_MOVED_BYTES && bytes >= than + than / 4;
}

// counterparts.c

void find_copies(struct party *party);
// The JIT copies IL, as when it unrolls a loop. The copies are one site, and the one that runs most often is returned.
uint32_t take(struct party *party, uint32_t index);
void take_counterparts(struct party *base, bool of_calls);

// excused_inlines.c

void find_lost_inlines(struct party *party);
// Whether a site whose owner is not known may belong to a callee that the other side calls.
bool may_be_called(const struct party *party, const struct site *site);

// regrouped_costs.c

void take_parts_of_helpers(struct party *party);
void take_regrouped_bytes(struct party *party, enum site_kind kind);

// recursion.c

// A method that no longer calls itself may do the same in a loop. Returns whether the base's is such.
bool count_recursion_as_loop(struct explained_pair *pair);

// reached.c

// Adds the changes that lie behind calls, and takes the sites that the other side has in a callee.
void explained_pair_follow_calls(struct explained_pair *pair, struct party parties[SIDE_COUNT], bool weighs_ways);

// arms.c

void take_arms(struct party parties[SIDE_COUNT]);
