// The instructions of ECMA-335, partition III.
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"

enum operand {
    OPERAND_NONE,
    OPERAND_UINT8,
    OPERAND_UINT16,
    OPERAND_INT8,
    OPERAND_INT32,
    OPERAND_INT64,
    OPERAND_FLOAT32,
    OPERAND_FLOAT64,
    OPERAND_SHORT_BRANCH,
    OPERAND_BRANCH,
    OPERAND_SWITCH,    // a count, then that many branches
    OPERAND_TOKEN,     // of a type, a method or a field
    OPERAND_STRING,    // a token
    OPERAND_SIGNATURE, // a token
};

struct instruction {
    const char *name;
    enum operand operand;
    const uint8_t *operand_bytes;
    size_t end; // the offset of the next instruction, from which branches count
};

// False when the bytes at `offset` are no instruction, or when the IL ends inside it.
bool il_decode(struct span il, size_t offset, struct instruction *instruction);
// Where a branch or a switch may lead, for each `index` from 0. False after the last, and for any other instruction.
bool il_branch_target(struct span il, const struct instruction *instruction, uint32_t index, uint32_t *target);

// The IL after the header of a method's body, which may go on past the method. Empty when the body is cut.
struct span il_of_body(struct span body);

// One of a method's exception clauses, as in II.25.4.6.
struct il_clause {
    uint32_t flags, try_offset, try_size, handler_offset, handler_size;
    uint32_t class_or_filter; // a token only where there are no flags
};

// `section` starts at the first multiple of 4 after the IL, and may go on past the method. False after the last clause.
bool il_read_clause(struct span section, uint32_t index, struct il_clause *clause);
