// How control passes through a method's IL, with its inlinees written out in place.
#pragma once

#include "replay/explain/code/handles.h"
#include "replay/explain/paths/path.h"
#include "replay/explain/paths/values.h"

enum il_loop {
    IN_NO_LOOP,
    IN_PLAIN_LOOP,
    IN_YIELDING_LOOP,
};

struct il_block {
    uint32_t first, end;    // steps
    uint32_t first_edge[2]; // by enum direction, or NONE
    uint32_t dominator;     // the last block that every path to it passes; NONE for the first
    uint32_t order;         // in blocks.order; NONE when nothing leads to it
    uint32_t arm;           // the first block after the innermost branch that decides whether it runs, or NONE
    uint32_t guard;         // the innermost over it, or NONE
    enum il_loop loop;
    bool is_catch;   // it runs only after an exception
    bool is_finally; // it is the first of such a handler
    bool suspends;   // an async method, which has to wait
    bool resumes;    // an async method, after it has waited
    bool is_dead;    // the JIT never imported it
    bool throws;     // whichever way it goes on
    bool works;      // it does more than test and return
    bool allocates;
    bool stands_in;         // it starts an arm that makes a value which is otherwise taken from somewhere, or is kept
    bool dispatches;        // it makes an indirect call
    bool has_trap, goes_on; // the code has a copy of it that only throws, and one that does not
    bool may_not_return;    // it calls a method that returns nothing, and that the JIT did not look into
};

struct il_edge {
    uint32_t ends[2]; // by enum direction: the block that it leads to, and the one that it leaves
    uint32_t next[2]; // of the block that it leaves, and of the one that it leads to
    bool is_taken;    // by a branch, as opposed to falling through
};

// A handler counts as a way on from the first step of its try block.
struct il_handler {
    uint32_t try_step, step;
    bool is_finally;
};

// Zero it once and reuse it.
struct il_blocks {
    LIST(struct il_block) all; // in the order of the steps
    LIST(struct il_edge) edges;
    LIST(struct il_handler) handlers;
    LIST(uint32_t) of_steps;
    LIST(uint32_t) order; // each comes after its dominator
    LIST(uint32_t) stack;
};

// It leaves to the caller what only the code can tell, from `throws` on.
void il_blocks_build(struct il_blocks *blocks, const struct values *values, const struct handles *handles);
// Once that is added: a block that leads only to throwing ones throws, and an arm may not return if a block of it may
// not.
void il_blocks_spread_throws(struct il_blocks *blocks);

#define EACH_EDGE(edge, blocks, block, direction)                                                           \
    for (const struct il_edge *(edge) = il_edge_at(blocks, (block)->first_edge[direction]); (edge) != NULL; \
         (edge) = il_edge_at(blocks, (edge)->next[direction]))

static inline const struct il_edge *il_edge_at(const struct il_blocks *blocks, uint32_t edge)
{
    return edge != NONE ? &blocks->edges.items[edge] : NULL;
}

static inline struct il_block *il_block_of(const struct il_blocks *blocks, uint32_t step)
{
    return &blocks->all.items[blocks->of_steps.items[step]];
}
