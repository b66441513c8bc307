// What --find looks for: a text, and the bytes that a program would hold for the value that it spells.
#pragma once

#include "mcs/disclosure/disclosure.h"
#include "shared/support/list.h"

// Where a form is looked for. Each takes in those before it.
enum reach {
    REACH_CONTENTS, // of statics and objects
    REACH_VALUES,   // fields and blobs, but not the file's own offsets, which would match by chance
    REACH_ANY_BYTES,
};

struct form {
    const char *name; // such as "a double"
    enum reach reach;
    struct buffer bytes;
    size_t fewest;      // of its first bytes that hold the value: a small integer may be stored in any width
    bool is_in_context; // its bytes are, somewhere; most contexts need no closer look
};

struct needle {
    char *text;
    bool is_number;
    LIST(struct form) forms;
    uint64_t last_context; // in which it was found, or 0
};

void needle_prepare(struct needle *needle, const char *text);
void needle_free(struct needle *needle);
// Prints a line for each needle and each part of the context that holds it.
void needles_search(struct needle *needles, size_t count, const struct packets *packets, uint64_t context_number);
