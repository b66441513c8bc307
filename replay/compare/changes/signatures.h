// The parts of a method's signature, as definitions.h spells it, and the types that a name holds.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "shared/support/buffer.h"

struct piece {
    const char *text;
    int length;
};

// One that is absent is empty. The arguments and the parameters have their brackets.
struct signature {
    struct piece class, class_arguments, member, member_arguments, parameters, result;
};

// False for the name of a type.
bool signature_read(const char *text, struct signature *signature);
// What all instantiations of the method share.
void signature_append_open(struct buffer *to, const struct signature *signature);
// Without the interface that an explicit implementation is named after.
struct piece signature_own_name(const struct signature *signature);

// Takes the next type off `rest`, without its arguments: "List`1[Node]&" gives "List`1", and then "Node".
bool piece_take_type(struct piece *rest, struct piece *type);
// Where the last nested name starts, or else the name after its namespace. A `file` type's mangling is left out.
struct piece type_own_name(struct piece type);
// Empty unless it is nested.
struct piece type_outer(struct piece type);

static inline struct piece piece_of(const char *text)
{
    return (struct piece){text, (int)strlen(text)};
}

static inline struct piece piece_between(const char *start, const char *end)
{
    return (struct piece){start, (int)(end - start)};
}

static inline const char *piece_end(struct piece piece)
{
    return piece.text + piece.length;
}

static inline bool pieces_equal(struct piece left, struct piece right)
{
    return left.length == right.length && memcmp(left.text, right.text, (size_t)left.length) == 0;
}

static inline void piece_append(struct buffer *to, struct piece piece)
{
    buffer_append(to, piece.text, (size_t)piece.length);
}

static inline char *piece_copy(struct piece piece)
{
    return must_format("%.*s", piece.length, piece.text);
}
