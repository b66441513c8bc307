// The IL that one compile was given, as a list of operations.
//
// The JIT says which token it resolves, but not where in the IL it stands. So it gets a copy of the IL in which each
// token of a call, an allocation or a field is replaced by the number of its operation.
#pragma once

#include "shared/metadata/opcodes.h"
#include "shared/support/list.h"

enum op_kind {
    OP_MOVE, // of a local, an argument or a constant: next to no code
    OP_WORK,
    OP_ELEMENT, // of an array
    OP_CALL_POINTER,
    // The rest have their tokens replaced.
    OP_CALL,
    OP_NEW_OBJECT,
    OP_NEW_ARRAY,
    OP_BOX,
    OP_CONSTRAINED, // may box
};

struct op {
    uint32_t offset;
    uint32_t token;
    uint32_t variable;   // that it loads or stores: a number of its own for each local and argument, or else 0
    uint32_t target;     // the offset that it branches forward to, or else 0
    uint32_t loop_start; // the offset that it branches back to, if it `loops`
    uint32_t first_site, last_site; // in the trace, or NONE
    uint64_t field;                 // once the JIT has resolved it
    uint8_t kind;
    bool ends_statement; // so does a call without a result
    bool returns;
    bool loops;
    bool is_nop, is_constant;
    bool casts, divides, converts;
    bool names_field; // its token is replaced too
};

struct il_body {
    const uint8_t *original;
    uint8_t *copy;
    uint32_t size;
    uint32_t first_op;
    uint32_t op_count;
    uint64_t hash; // with its tokens blanked
};

struct il_bodies {
    LIST(struct il_body) bodies;
    LIST(struct op) ops;
};

// By opcode: its row in some table, plus 1; or 0 until it is looked up.
typedef uint8_t opcode_rows[2][UINT8_MAX + 1];
// A row's opcodes, by their names up to the first dot, between spaces. NULL for the row after the last.
typedef const char *stems_function(size_t row);
// The first row that has the opcode, or the one after the last.
size_t opcode_row(opcode_rows known, const uint8_t *opcode, const struct instruction *instruction,
                  stems_function *stems_of);

// Returns the body's number. The same address gives the same body: the JIT finds recursion by comparing them.
uint32_t il_bodies_add(struct il_bodies *bodies, const uint8_t *il, uint32_t size);
// The operation that a replaced token stands for, or NONE for a real token.
uint32_t il_bodies_op_of_token(const struct il_bodies *bodies, uint32_t token);
// The first operation of the body, counted from 0, that starts at or after `offset`.
uint32_t il_body_op_at(const struct il_bodies *bodies, const struct il_body *body, uint32_t offset);
void il_bodies_clear(struct il_bodies *bodies);
