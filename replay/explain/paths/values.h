// Where the values in a method's IL come from, with its inlinees written out in place.
//
// Each step is the value that it pushes. A variable is one value for the whole method, with all that is ever stored
// in it as its sources, and a struct has what its fields hold. So a value's origins are what it may be.
#pragma once

#include "replay/explain/il/statements.h"

enum action {
    DOES_NOTHING,
    DOES_WORK, // that no rule looks at
    DOES_JOIN, // no step: a variable, a slot of the stack where paths meet, or what a node returns
    DOES_ARGUMENT,
    DOES_CONSTANT,
    DOES_NULL,
    DOES_COPY, // the value goes on, as through a cast
    DOES_DUP,
    DOES_LOAD_VARIABLE,
    DOES_STORE_VARIABLE,
    DOES_ADDRESS_VARIABLE, // its operand is the variable
    DOES_SUM,
    DOES_COMPARE,
    DOES_LENGTH,
    DOES_CALL,
    DOES_CALL_POINTER,
    DOES_NEW, // its operands lack the new object
    DOES_NEW_ARRAY,
    DOES_BOX,
    DOES_STACK_ALLOC,
    // The first operand is the object, the array or the address; a static field has none. A store's last is the value.
    DOES_LOAD_FIELD,
    DOES_ADDRESS_FIELD,
    DOES_LOAD_ELEMENT,
    DOES_ADDRESS_ELEMENT,
    DOES_LOAD,
    DOES_STORE_FIELD,
    DOES_STORE_ELEMENT,
    DOES_STORE,
    // These end a block, and only the first lets control fall through.
    DOES_BRANCH,
    DOES_JUMP,
    DOES_RETURN,
    DOES_THROW,
    DOES_END_FINALLY,
};

// Of the operands, when a branch is taken or a comparison gives true. Less and greater include equal.
enum relation {
    IS_UNRELATED,
    IS_ZERO,
    IS_NONZERO,
    IS_EQUAL,
    IS_UNEQUAL,
    IS_LESS,
    IS_GREATER,
};

struct value {
    enum action action;
    enum relation relation;
    uint32_t node;
    uint32_t first_operand, operand_count;
    uint32_t first_source;      // or NONE
    int64_t number;             // a constant, or which argument it is
    const struct il_site *site; // of a call or an allocation that the JIT imported
    bool is_static;             // of a field
    bool is_inlined;
};

struct value_source {
    uint32_t value;
    uint32_t next;
};

// From one step to another, other than by falling through. A branch's own comes first.
struct jump {
    uint32_t from, to;
};

struct node_values {
    uint32_t first_variable; // a value, and the rest follow by op.variable
    uint32_t variable_count;
    uint32_t result;
    uint32_t outputs; // the result, and what it stores through its arguments
};

struct stack_joins {
    uint32_t first, count;
};

// Zero it once and reuse it.
struct values {
    const struct statements *statements;
    bool constructs;       // the method is a constructor, so what it stores in its object is its output
    bool is_state_machine; // it is the body of an async method or an iterator, whose object holds one call's variables
    LIST(struct value) all;
    LIST(uint32_t) operands;
    LIST(struct value_source) sources;
    LIST(struct jump) jumps;
    LIST(struct node_values) nodes;
    LIST(struct stack_joins) stacks; // at each step that is jumped to
    LIST(uint32_t) stack;
};

enum {
    ORIGIN_LIMIT = 32
};

// A value and its sources, the nearest first. LIST_EACH takes it.
struct origins {
    const struct value *items[ORIGIN_LIMIT];
    uint32_t count;
};

void values_build(struct values *values, const struct statements *statements, const char *name);
struct origins value_origins(const struct values *values, uint32_t value);
// Without what a struct holds.
struct origins value_own_origins(const struct values *values, uint32_t value);
// The first origin with that action, or NULL.
const struct value *value_origin(const struct values *values, uint32_t value, enum action action);

// NONE when it has no such operand, or nothing is known of it.
static inline uint32_t value_operand(const struct values *values, const struct value *value, uint32_t index)
{
    return index < value->operand_count ? values->operands.items[value->first_operand + index] : NONE;
}

static inline uint32_t value_last_operand(const struct values *values, const struct value *value)
{
    return value_operand(values, value, value->operand_count - 1);
}

static inline uint32_t value_number(const struct values *values, const struct value *value)
{
    return (uint32_t)(value - values->all.items);
}

// Whether it is one of that node's arguments, whatever its caller passes. Their variables have odd numbers.
static inline bool value_is_argument(const struct node_values *node, uint32_t value)
{
    return value - node->first_variable < node->variable_count && (value - node->first_variable) % 2 == 1;
}

static inline bool value_is_zero(const struct values *values, uint32_t value)
{
    const struct value *it = value != NONE ? &values->all.items[value] : NULL;
    return it != NULL && (it->action == DOES_NULL || (it->action == DOES_CONSTANT && it->number == 0));
}

static inline bool value_is_stayed_call(const struct value *value)
{
    return value->action == DOES_CALL && !value->is_inlined;
}

static inline bool value_has_receiver(const struct value *value)
{
    return value->action == DOES_CALL && value->site != NULL && value->site->call.has_this;
}
