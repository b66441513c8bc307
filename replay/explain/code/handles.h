// What the numbers in one context's code stand for, and what its profile saw.
#pragma once

#include "replay/explain/explanation.h"
#include "shared/support/list.h"

enum number_kind {
    NUMBER_METHOD,
    NUMBER_CLASS,
    NUMBER_ENTRY, // where a method is called, or a cell that holds that
    NUMBER_STUB,  // a cell through which a virtual call is dispatched
    NUMBER_HELPER,
};

struct known_number {
    uint64_t number;
    enum number_kind kind;
    uint64_t handle;  // the method or class; for a helper, the class that it was made for, or 0
    const char *name; // a helper's has no CORINFO_HELP_
};

struct profile_entry {
    uint64_t method;
    uint32_t il_offset;
    uint64_t handle; // 0 for one that the runtime did not keep
    uint32_t weight;
};

// Zero it once and reuse it. Its names point into the context.
struct handles {
    const struct context *context;
    const struct interface_layout *layout;
    LIST(struct known_number) names;
    bool has_addresses;
    LIST(struct known_number) addresses;
    LIST(struct profile_entry) profile;
};

void handles_open(struct handles *handles, const struct interface_layout *layout, const struct context *context);
// Of a method or a class; "" when it has none.
const char *handles_name(const struct handles *handles, uint64_t handle);
// A class or what lies at an address, or NULL.
const struct known_number *handles_find(struct handles *handles, uint64_t number);
// Adds the method's histograms to `profile`. False when it has no profile at all.
bool handles_read_profile(struct handles *handles, uint64_t method);
