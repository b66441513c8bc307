// What a method's IL does and names, by which it is known again under another name.
#pragma once

#include "shared/support/list.h"
#include "shared/support/string_table.h"

enum callers {
    CALLED_BY_NONE,
    CALLED_BY_SINGLES,
    CALLED_BY_A_PAIR,
};

// A type or a method that one side names. It is the value of a row whose text is that name.
struct mention {
    const char *name;
    const char *assembly; // a method's; "" for a type
    // The rest is set by names_refresh.
    bool is_open;    // it or a type in it is made up, or has no counterpart yet
    bool is_alone;   // a method of a rebuilt assembly that the other side never names
    uint64_t masked; // a hash of what is not open in it
    enum callers callers;
    struct method_entry *method;
};

struct reference {
    uint32_t place; // twice its operation's number, and one more for a method
    struct mention *mention;
};

struct outline_op {
    uint32_t offset;
    uint32_t hash; // without tokens and distances; 0 if it only shuffles locals, which any edit nearby changes
};

// Only methods of rebuilt assemblies have any operations.
struct outline {
    uint64_t il_hash;       // with its tokens blanked
    uint64_t exact_il_hash; // with its tokens, which mean the same only within one build
    uint64_t subjects_hash; // of what those stand for, as far as the JIT looked
    uint32_t il_size;
    uint32_t flags; // of enum edit_flag
    LIST(struct outline_op) ops;
    LIST(struct reference) references; // by place
    LIST(uint32_t) phrases;            // sorted hashes of each two operations in a row, and of the telling ones alone
    unsigned phrases_round;
};

// They depend on the names that both sides know, and so last for a `round` of names_refresh, which counts from 1.
void outline_find_phrases(struct outline *outline, const char *assembly, unsigned round);
// From 0 for nothing in common to 100. So many phrases as are `given` do not count, since any two would share them.
unsigned outlines_likeness(const struct outline *left, const struct outline *right, uint32_t given);
void outline_free(struct outline *outline);
