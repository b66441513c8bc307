// The IL of a method with its inlinees written out in place, and which of its statements the code is mapped to.
//
// The JIT maps whole statements, and not all of them. What an inlinee returns becomes part of its caller's statement,
// and a value that is used once moves into the next statement. So a mapping is evidence, not an answer.
#pragma once

#include <sys/param.h>

#include "replay/explain/code/listing.h"
#include "replay/explain/il/trace.h"

// One operation of one node.
struct step {
    uint32_t node;
    uint32_t op;
    uint32_t statement;
    uint32_t mapped_before; // the nearest step with a mapping, itself included; or NONE
    uint32_t passed;        // the last such step that no branch to here can skip, or 0
    uint32_t mapped_after;  // the next one
};

// The work in some IL, counted in operations.
struct work {
    uint32_t own;
    uint32_t total;    // with what inlinees return into it
    uint32_t inlinees; // how many do
    uint32_t largest;  // the node of the largest
    uint32_t first_offset;
    uint32_t last_offset;
};

struct statement {
    uint32_t first_step;
    uint32_t end_step;
    uint32_t last_inlined_call; // its step, or 0
    uint32_t earlier_mapped;    // the node's last step with a mapping before it, or NONE
    bool is_mapped;
    bool has_pieces; // calls split it
    bool feeds_next; // it sets a variable that is read by the time of the next statement with a mapping
    bool returns_value;
    struct work work;
};

struct node_steps {
    uint32_t first_slot;           // in statements.slots
    uint32_t call_step;            // NONE when the call is not known
    uint32_t first_step, end_step; // with those of its inlinees
    uint32_t frame;                // its place in preorder
    uint32_t depth;
    uint32_t returns; // how many
    uint32_t first_child;
    uint32_t next_sibling;
    struct work returned; // what has no mapping of its own, and goes to the caller
};

struct step_range {
    uint32_t first, end;
};

// Zero it once and reuse it.
struct statements {
    const struct trace *trace;
    const struct listing *listing;
    LIST(struct step) steps;
    LIST(struct statement) statements;
    LIST(struct node_steps) nodes;
    LIST(uint32_t) slots;          // the step of each operation of each node
    LIST(uint32_t) mapping_steps;  // of each of the trace's mappings
    LIST(uint32_t) mappings;       // of each instruction, or NONE
    LIST(uint32_t) block_mappings; // at the end of each block
    LIST(bool) is_void_call;       // for each slot
};

void statements_build(struct statements *all, const struct trace *trace, const struct listing *listing);
uint32_t statements_step_of_site(const struct statements *all, uint32_t site);
// That of the node's first operation at or after an offset in its IL, or NONE.
uint32_t statements_step_at(const struct statements *all, uint32_t node, uint32_t offset);
// Whether the code of `step` can follow a mapping of the step `mapped`.
bool statements_allow(const struct statements *all, uint32_t step, uint32_t mapped);
// It is not allowed for any `mapped` outside this.
struct step_range statements_reach(const struct statements *all, uint32_t step);
// Ranges in places name nodes, not frames.
struct il_range statements_range_in_parent(const struct statements *all, struct il_range range);
struct place statements_anywhere(const struct statements *all);
struct place statements_place(const struct statements *all, uint32_t instruction);
// The node whose time the instruction is: that of its place, or an inlinee that does nearly all the work there.
uint32_t statements_worker(const struct statements *all, uint32_t instruction);

static inline const struct op *step_op(const struct statements *all, uint32_t step)
{
    return &all->trace->il.ops.items[all->steps.items[step].op];
}

static inline struct statement *step_statement(const struct statements *all, uint32_t step)
{
    return &all->statements.items[all->steps.items[step].statement];
}
