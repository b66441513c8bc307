// What the numbers that the runtime gave a compile stand for: its addresses, and its small numbers such as offsets.
#pragma once

#include "replay/explain/explanation.h"

struct handles;

struct subject {
    struct known_number known;
    const char *role;   // words before the name, such as "typeof"; or ""
    const char *detail; // what a helper was made for; or ""
    uint64_t scope;     // a slot's method; for a static's offset, whether it is among those that hold no reference
    uint64_t exact;     // the member's class, which its handle does not tell in shared code
    uint32_t reach;     // the JIT may have added less than this to it
    const struct known_content *content; // or NULL
    // The instantiations of the token that it came from, and of a call's constraint; or NULL.
    const char *written[2];
    struct span type_specs[2]; // the token's, for want of those
    const char *owner;         // the method or class whose type arguments the token's variables stand for; or NULL
};

struct subjects {
    LIST_OF(struct subject);
};

enum subject_list {
    SUBJECTS_ADDRESSES,
    SUBJECTS_OTHER_ANSWERS, // any other address in an answer, known only by its question
    // The small numbers. Only where the code uses one tells it from a constant of the program.
    SUBJECTS_STATIC_OFFSETS,
    SUBJECTS_CLASS_IDS,
    SUBJECTS_THREAD_INDEXES,
    SUBJECTS_SLOT_GROUPS,
    SUBJECTS_SLOTS,
    SUBJECTS_ARRAY_TOKENS, // under a generic method, or a class with an array in its name, the tokens that gave it
    SUBJECT_LIST_COUNT
};

// Fills in `subjects`, in any order.
void subjects_read(struct handles *handles, enum subject_list list, struct subjects *subjects);
// Appends safe text. A stable one has signatures for names, and no number that a compiler made up.
void subject_describe(struct buffer *text, struct handles *handles, const struct subject *subject, bool is_stable);
