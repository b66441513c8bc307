// What the numbers in one context's code stand for, and what its profile saw.
#pragma once

#include "replay/explain/code/subjects.h"

struct profile_entry {
    uint64_t method;
    uint32_t il_offset;
    uint64_t handle; // 0 for one that the runtime did not keep
    uint32_t weight;
};

struct known_numbers {
    LIST_OF(struct known_number);
};

// Zero it once and reuse it. Its names point into the context.
struct handles {
    const struct context *context;
    const struct interface_layout *layout;
    struct known_numbers names;
    const struct meanings *helpers;
    bool in_runtime;       // a compiler's handles are small numbers, and its code has them only in relocations
    bool has_steady_guard; // the JIT was given steady_stack_guard()
    struct known_numbers signatures;
    LIST(struct known_content) contents;
    bool has_read[SUBJECT_LIST_COUNT];
    struct subjects subjects[SUBJECT_LIST_COUNT];
    LIST(struct profile_entry) profile;
};

void handles_open(struct handles *handles, const struct interface_layout *layout, const struct context *context);
// The same, for code that was compiled with these settings.
void handles_open_with(struct handles *handles, const struct interface_layout *layout, const struct context *context,
                       const struct jit_settings *settings);
struct known_number handles_named(const struct handles *handles, uint64_t handle);
// Of a method, a class or, from format 3, a field; "" when it has none.
const char *handles_name(const struct handles *handles, uint64_t handle);
// The same, but a method's signature.
const char *handles_signature(const struct handles *handles, uint64_t handle);
// As in struct stored_content. NULL when it was not recorded.
const struct known_content *handles_content(const struct handles *handles, uint64_t owner, uint32_t token);
// Those that have this number, the best name first. They last until the handles are opened again.
struct subjects handles_subjects(struct handles *handles, enum subject_list list, uint64_t number);
// What lies at the address or, where the JIT may have added an offset, just below it. NULL for none.
const struct subject *handles_subject_at(struct handles *handles, uint64_t address);
// A class, a method, or what lies at an address. No name is NULL.
struct known_number handles_find(struct handles *handles, uint64_t number);
// Adds the method's histograms to `profile`. False when it has no profile at all.
bool handles_read_profile(struct handles *handles, uint64_t method);
