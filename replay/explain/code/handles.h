// What the numbers in one context's code stand for, and what its profile saw.
#pragma once

#include "replay/explain/explanation.h"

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
    bool has_addresses;
    struct known_numbers addresses;
    LIST(struct profile_entry) profile;
};

void handles_open(struct handles *handles, const struct interface_layout *layout, const struct context *context);
// Of a method or a class; "" when it has none.
const char *handles_name(const struct handles *handles, uint64_t handle);
// A class, a method, or what lies at an address. No name is NULL.
struct known_number handles_find(struct handles *handles, uint64_t number);
// Adds the method's histograms to `profile`. False when it has no profile at all.
bool handles_read_profile(struct handles *handles, uint64_t method);
