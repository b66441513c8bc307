// The JIT's listing of one method, with code bytes, read into instructions and blocks. x64, x86 and arm64 are known.
#pragma once

#include "replay/explain/explanation.h"

struct flow_block {
    uint32_t first;
    uint32_t end;
    uint32_t first_edge[2]; // in listing.edges: to the blocks after it, and to those before it
    uint32_t edge_count[2];
    bool only_throws;
    bool in_loop;
};

enum direction {
    FORWARD,
    BACKWARD,
};

// Zero it once and reuse it.
struct listing {
    bool is_arm;
    bool is_windows;
    bool is_32_bit;
    uint32_t frame_bytes;
    uint32_t instruction_count;   // without padding
    LIST(struct code_line) lines; // with what their text says
    LIST(struct machine_instruction) instructions;
    LIST(struct flow_block) blocks;
    LIST(uint32_t) label_blocks;
    LIST(uint32_t) case_labels;
    LIST(uint32_t) edges;
    LIST(uint32_t) postorder; // of the blocks: each comes after those that it leads to, except by closing a loop
};

// Cuts `text` into lines in place, and points into it.
void listing_read(struct listing *listing, char *text, bool keeps_bytes);
// Of the first "G_M000_IG12" in the text, or NONE.
uint32_t label_in(const char *text);
// Fills in the blocks' edges, and finds the loops and the paths that only throw.
void listing_connect(struct listing *listing);
// The block that a branch or a jump goes to, or NONE.
uint32_t listing_target(const struct listing *listing, const struct machine_instruction *instruction);

// Each is 0 unless it is the same constant on every path. What is loaded from a constant address counts as that
// address: a cell stands for what it holds.
uint64_t listing_result(const struct listing *listing, uint32_t instruction);
uint64_t listing_first_argument(const struct listing *listing, uint32_t call);
uint64_t listing_second_argument(const struct listing *listing, uint32_t call);
uint64_t listing_call_address(const struct listing *listing, uint32_t call);

struct setters {
    uint32_t count; // 0 when they are not all known
    uint32_t items[16];
};

// The instructions that may have set the register at the start of `name`, before this one. It sees through a lone copy.
struct setters listing_setters(const struct listing *listing, uint32_t instruction, const char *name);
// Whether the instruction leaves a constant in its register. Here a load is none.
bool listing_builds(const struct listing *listing, uint32_t instruction, uint64_t *number);
// For the first argument, 0, or the second.
const char *listing_argument_register(const struct listing *listing, unsigned index);

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline const char *next_operand(const char *operands)
{
    const char *comma = strchr(operands, ',');
    return comma != NULL ? comma + 1 + strspn(comma + 1, " ") : "";
}

static inline const char *second_operand(const struct machine_instruction *it)
{
    return next_operand(it->operands);
}

// Of the text up to `end`, without the spaces at its end.
static inline size_t trimmed_length(const char *text, const char *end)
{
    while (end > text && end[-1] == ' ')
        end--;
    return end > text ? (size_t)(end - text) : 0;
}

static inline struct flow_block *listing_block_of(const struct listing *listing, uint32_t instruction)
{
    return &listing->blocks.items[listing->instructions.items[instruction].block];
}

static inline uint32_t listing_edge(const struct listing *listing, uint32_t block, enum direction direction,
                                    uint32_t index)
{
    return listing->edges.items[listing->blocks.items[block].first_edge[direction] + index];
}
