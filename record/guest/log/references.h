// What the handles of one compile stand for, as the sections of its notes. Nothing here uses malloc.
#pragma once

#include "record/guest/log/region.h"
#include "record/guest/names/speller.h"

enum reference_kind {
    REFERENCE_CALLEE,
    REFERENCE_CLASS,
    // These are stored as members.
    REFERENCE_INSTANTIATION, // a method
    REFERENCE_FIELD,
    REFERENCE_METHOD_NAME, // without its type arguments, to ask for which would load the type of its result
    REFERENCE_TOKEN,       // by its token_number(). It is never queued
};

struct reference {
    enum reference_kind kind;
    uint64_t handle;
};

// Zero it once and reuse it; it keeps its memory.
struct references {
    bool is_lean;      // then only the compiled method is stored
    bool lacks_module; // some method's was built in memory, and has no id
    struct number_table met;
    struct region queue; // struct reference
    size_t taken;        // of the queue's bytes
    struct region method_names;
    struct region definitions;
    struct region modules;
    struct region class_names;
    struct region member_names;
    struct region contents;
    struct region fingerprints; // of all that was added, in order
};

// The compiled method is the first. `is_async` tells a runtime-async body from its thunk.
bool references_begin(struct references *references, method_handle method, const struct description *description,
                      bool is_async, bool is_lean);
// Queues it, unless it is null or was met before.
void references_meet(struct references *references, enum reference_kind kind, uint64_t handle);
bool references_have_met(struct references *references, enum reference_kind kind, uint64_t handle);
// The descriptions are scattered and cold, and fetching them all at once takes no longer than fetching one.
void references_prefetch(const struct references *references);
bool references_next(struct references *references, struct reference *reference);
void references_add(struct references *references, struct reference reference, const struct description *description);
// Of the method that was stored last.
void references_mark_async(struct references *references);
// True only the first time. `owner` is the token's module or, with 0, a table's field or a class.
bool references_meet_token(struct references *references, uint64_t owner, uint32_t token);
void references_add_content(struct references *references, uint64_t owner, uint32_t token, struct span bytes);
// False when memory ran out.
bool references_fill_notes(const struct references *references, struct notes *notes);
