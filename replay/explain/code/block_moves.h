// The copies and the zeroing of blocks of memory in a listing, whatever instructions the JIT made them of.
#pragma once

#include "replay/explain/code/listing.h"

enum {
    // A shorter move is no site.
    LEAST_MOVED_BYTES = 32
};

// An unknown number, which has a name, plus a known one. Name 0 is zero.
struct symbolic {
    uint64_t name;
    int64_t offset;
};

struct block_move {
    uint32_t instruction; // its first
    uint32_t last_instruction;
    uint32_t bytes; // 0 when only the running code knows
    bool zeroes;
    bool is_loop; // its block is a loop of its own
    const char *helper;
    // Pieces of one move agree in these.
    uint32_t block, statement;
    struct symbolic to, from;
};

// Zero it once and reuse it.
struct block_moves {
    LIST_OF(struct block_move);
    struct block_move prolog; // all that it zeroes, however little
    // What else moves in runs of 16 bytes or more, too short or of several statements; by `zeroes` and `in_loop`.
    uint32_t loose_bytes[2][2];
    struct move_pieces {
        LIST_OF(struct block_move);
    } pieces, loose_pieces;
};

// For each instruction, `statements` has a number that those of one statement share, and `helpers` has the name of the
// helper that it calls, or "".
void block_moves_find(struct block_moves *moves, const struct listing *listing, const uint32_t *statements,
                      const char *const *helpers);
