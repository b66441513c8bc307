// What the handles of one compile stand for, as the sections of its notes. Nothing here uses malloc.
#pragma once

#include "record/guest/log/region.h"
#include "record/guest/names/speller.h"

// Zero it once and reuse it; it keeps its memory.
struct references {
    struct number_table met;
    struct region method_names;
    struct region definitions;
    struct region modules;
    struct region class_names;
    struct region fingerprints; // of all that was met, stored or not, in order
};

// The compiled method is the first. `is_async` tells a runtime-async body from its thunk.
bool references_begin(struct references *references, method_handle method, const struct description *description,
                      bool is_async);
// True the first time, and never for the numbers that are too small to be handles.
bool references_meet(struct references *references, uint64_t handle);
void references_add_fingerprint(struct references *references, uint64_t fingerprint);
void references_add_method(struct references *references, method_handle method, const struct description *description,
                           bool is_stored);
void references_add_class(struct references *references, class_handle class, const struct description *description,
                          bool is_stored);
// False when memory ran out.
bool references_fill_notes(const struct references *references, struct notes *notes);
