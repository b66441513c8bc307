// The changes that redaction tries on one context. A rewrite of the context meets them, and obeys those that are made.
#pragma once

#include "shared/base/bytes.h"
#include "shared/support/buffer.h"
#include "shared/support/digest_table.h"
#include "shared/support/list.h"

enum edit_kind {
    // These must leave the code as it is.
    EDIT_ANSWER, // it is dropped
    EDIT_SIGNATURES,
    EDIT_NAME,
    // These may change the numbers in it.
    EDIT_LITERAL,
    EDIT_VALUE,
    EDIT_NUMBER, // in the IL
    // For what is listed, but never tried.
    EDIT_NONE,
};

enum {
    // A value may need another stand-in than the first, such as one that has letters where it had them.
    VALUE_ATTEMPTS = 4
};

struct edit {
    enum edit_kind kind;
    bool is_made;
    bool is_met; // by the last rewrite
    uint8_t attempt;
    uint32_t number;    // among its kind, from 1
    struct buffer text; // what stays without it, as safe text; empty for an answer that has none
    const char *field;  // the name of a static that has the value, or NULL
    const char *reason; // why it is not made
    struct buffer subject;
    const struct edit *model; // whose stand-in this one's begins with, for `shared_size` bytes
    size_t shared_size;
};

struct edit_list {
    LIST_OF(struct edit *);
};

// A zeroed one is empty.
struct edits {
    struct edit_list all;
    struct digest_table by_subject;
    uint32_t counts[EDIT_NONE + 1];
};

// Equal subjects share an edit, and so get one stand-in.
struct edit *edits_meet(struct edits *edits, enum edit_kind kind, struct span subject) __attribute__((returns_nonnull));
// Notes a text that stays.
void edits_keep(struct edits *edits, struct span text, const char *reason);
void edits_free(struct edits *edits);

// Stand-ins follow from the edit's number, and from no more of the original than the shape of the code does.
// A number keeps its sign and how many bytes it needs.
void edit_fill_value(const struct edit *edit, uint8_t *bytes, size_t size);
uint16_t edit_character(const struct edit *edit, uint16_t original, size_t index);
